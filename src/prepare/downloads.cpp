#include "prepare/downloads.h"

#include <set>

#include "base/shell.h"
#include "base/text.h"
#include "gltf/survey.h"
#include "import/clip_titles.h"
#include "import/model_format.h"

namespace shipshape {
namespace {

/// A clip's file is named by what it does, once the character's name is taken off; a character's is not.
bool look_like_clips(const std::vector<const Source*>& files) {
    const Conventions conventions = default_conventions();
    std::vector<std::string> stems;
    stems.reserve(files.size());
    for (const Source* file : files) stems.push_back(file->model.stem().string());
    const std::vector<std::string> titles = titles_from_files(stems, conventions);
    std::size_t clips = 0;
    bool has_character = false;
    for (std::size_t i = 0; i < files.size(); ++i) {
        has_character |= lower_case(stems[i]).find("character") != std::string::npos;
        const std::string first_word = titles[i].substr(0, titles[i].find('_'));
        bool has_tracks = format_named(files[i]->model) == ModelFormat::fbx;
        if (state_alone(first_word, conventions).empty()) continue;
        if (!has_tracks) attempt("", [&] { has_tracks = survey_gltf(files[i]->model).tracks > 0; });
        clips += has_tracks ? 1 : 0;
    }
    return clips + (has_character ? 1 : 0) >= 2 && 4 * clips >= files.size();
}

}  // namespace

Path merged_folder_of(const Path& relative, const SettingsFile& settings) {
    Path folder;
    for (const Path& name : relative.parent_path()) {
        folder /= name;
        if (settings.merges_folder(folder.generic_string())) return folder;
    }
    return {};
}

std::vector<Path> find_clip_libraries(const std::vector<Source>& sources, const SettingsFile& settings) {
    std::set<Path> libraries;
    for (const Source& source : sources) {
        const MergeOptions options = settings.for_asset(source.id).merge.value_or(MergeOptions());
        for (const Path& library : options.more_sources) libraries.insert(library.lexically_normal());
    }
    return {libraries.begin(), libraries.end()};
}

bool is_under_any(const Path& relative, const std::vector<Path>& folders) {
    return std::ranges::any_of(folders, [&](const Path& folder) {
        const Path below = relative.lexically_relative(folder);
        return !below.empty() && *below.begin() != "..";
    });
}

void add_other_formats(std::vector<Source> others, bool has_gltf, const SettingsFile& settings, const Path& root,
                       Library& library) {
    std::ranges::stable_sort(others, {}, [](const Source& source) { return format_named(source.model); });
    std::map<std::string, Path> taken;
    for (const Source& source : library.sources) taken[source.id] = source.model;
    std::vector<std::string> waiting;
    for (Source& source : others) {
        const Settings own = settings.for_asset(source.id);
        if (own.skip || own.imports == false) continue;
        if (const auto rival = taken.find(source.id); rival != taken.end()) {
            if (format_named(rival->second).value_or(ModelFormat::gltf) == ModelFormat::gltf) continue;
            library.warnings.push_back(
                {source.model.string(), "id-clash",
                 "it is passed over, since " + rival->second.filename().string() + " has the same id",
                 "none is needed; to build it instead, remove that one"});
        } else if (!has_gltf || own.imports == true || settings.merges_folder(source.id)) {
            taken[source.id] = source.model;
            library.sources.push_back(std::move(source));
        } else {
            waiting.push_back(source.relative);
        }
    }
    std::ranges::sort(library.sources, {}, &Source::id);
    if (waiting.empty()) return;
    library.warnings.push_back(
        {root.string(), "not-gltf",
         "beside glTF files, other formats are passed over until a setting takes them in: " + some_of(waiting),
         R"(add to shipshape.json: "import": true; or "import": false to pass over them in silence)"});
}

std::vector<Path> likely_units(const std::vector<Source>& sources, const SettingsFile& settings) {
    std::map<Path, std::vector<const Source*>> by_folder;
    for (const Source& source : sources) {
        if (source.document.empty() && source.animations.empty() &&
            format_named(source.model).value_or(ModelFormat::zip) != ModelFormat::zip)
            by_folder[Path(source.relative).parent_path()].push_back(&source);
    }
    std::vector<Path> folders;
    for (const auto& [folder, files] : by_folder) {
        if (files.size() > 1 && !settings.says_whether_to_merge(folder.generic_string()) && look_like_clips(files))
            folders.push_back(folder);
    }
    return folders;
}

Problems suggest_merging(const std::vector<Source>& sources, const SettingsFile& settings, const Path& root) {
    Problems warnings;
    for (const Path& folder : likely_units(sources, settings)) {
        warnings.push_back({(root / folder).string(), "likely-unit",
                            "its files look like one character and its clips, and not like assets of their own",
                            folder.empty() ? "shipshape merge --src " + shell_word(root.string()) + " --out unit"
                                           : R"(add to shipshape.json: "assets": { )" +
                                                 json_string(folder.generic_string()) + R"(: { "merge": true } })"});
    }
    return warnings;
}

}  // namespace shipshape
