#include "serve/downloads.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "commands/saved_settings.h"
#include "import/model_format.h"
#include "platform/threads.h"
#include "prepare/downloads.h"
#include "prepare/master.h"
#include "serve/upload.h"

namespace shipshape {
namespace {

using DroppedFiles = std::vector<DroppedFile>;

bool is_buildable(const DroppedFile& file) {
    return format_named(file.path) || file.path.string().ends_with(".sprite.json");
}

/// By the folder that they came in, which is taken off their paths; the loose ones are under "".
std::map<std::string, DroppedFiles> group_by_download(const DroppedFiles& files) {
    std::map<std::string, DroppedFiles> downloads;
    for (const DroppedFile& file : files) {
        if (file.path.has_parent_path() && is_buildable(file)) downloads.try_emplace(file.path.begin()->string());
    }
    for (const DroppedFile& file : files) {
        const std::string top = file.path.begin()->string();
        if (file.path.has_parent_path() && downloads.contains(top)) {
            downloads[top].push_back({file.path.lexically_relative(top), file.bytes});
        } else {
            downloads[""].push_back(file);
        }
    }
    return downloads;
}

/// What the models' names begin with, or else that of the largest.
std::string name_for(DroppedFiles files) {
    std::erase_if(files, [](const DroppedFile& file) { return !is_buildable(file); });
    const auto stem_of = [](const DroppedFile& file) { return replaced(file.path.stem().string(), ".sprite", ""); };
    const std::string largest =
        stem_of(std::ranges::max(files, {}, [](const DroppedFile& file) { return file.bytes.size(); }));
    std::string shared = largest;
    for (const DroppedFile& file : files) {
        // It ends between words, and so never within a character.
        while (!shared.empty() && !stem_of(file).starts_with(shared)) {
            const std::size_t gap = shared.find_last_of(" _-@.");
            shared.resize(gap == std::string::npos ? 0 : gap);
        }
    }
    return shared.empty() ? largest : shared;
}

/// One that any system allows, that is no glob, and that is no file's or folder's there, in any case or format.
std::string unused_source_name(std::string wanted, const Path& sources) {
    std::ranges::replace_if(
        wanted, [](char c) { return std::string_view(R"(*?[]<>:"|\)").find(c) != std::string_view::npos; }, '_');
    wanted.erase(wanted.find_last_not_of(". ") + 1);
    if (wanted.empty()) wanted = "download";
    // These two are paired by their names.
    std::set<std::string> taken{"character", "animations"};
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(sources))
        taken.insert({lower_case(entry.path().filename().string()), lower_case(entry.path().stem().string())});
    std::string name = wanted;
    for (int number = 2; taken.contains(lower_case(name)); ++number) name = wanted + "_" + std::to_string(number);
    return name;
}

/// A download, as `build` would find it.
struct DownloadTrial {
    Library library;
    std::vector<std::optional<Problem>> errors;  ///< For each of its sources.
    std::set<Path> merged;
};

void open_all(const Path& root, bool imports_all, DownloadTrial& trial) {
    OrderedJson settings = OrderedJson::object();
    if (imports_all) settings["import"] = true;
    for (const Path& folder : trial.merged) settings["assets"][folder.generic_string()]["merge"] = true;
    write_file(root / settings_name, bytes_of(to_ordered_text(settings)), Durability::process_crash);
    trial.library = find_sources(root);
    trial.errors.assign(trial.library.sources.size(), std::nullopt);
    for_each_asset(trial.errors.size(), [&](std::size_t i) {
        const Source& source = trial.library.sources[i];
        trial.errors[i] = attempt(source.model.string(), [&] {
            if (prepare(source, open_source(source)).model.meshes.empty() && source.document.empty())
                throw Error(meshless(source.model.string()));
        });
    });
}

DownloadTrial try_download(const Path& root, bool imports_all) {
    DownloadTrial trial;
    open_all(root, imports_all, trial);
    const std::vector<Source>& sources = trial.library.sources;
    std::ranges::copy(likely_units(sources, SettingsFile()), std::inserter(trial.merged, trial.merged.end()));
    // A file with no mesh, beside one that has one, can only be its clips.
    std::map<Path, std::pair<int, int>> sound_and_meshless;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        auto& [sound, bare] = sound_and_meshless[Path(sources[i].relative).parent_path()];
        sound += trial.errors[i] ? 0 : 1;
        bare += trial.errors[i] && trial.errors[i]->rule == "no-mesh" ? 1 : 0;
    }
    for (const auto& [folder, counts] : sound_and_meshless) {
        if (counts.first == 1 && counts.second > 0) trial.merged.insert(folder);
    }
    if (!trial.merged.empty()) open_all(root, imports_all, trial);
    return trial;
}

bool needs_importing(const Source& source) {
    return source.document.empty() && format_named(source.model).value_or(ModelFormat::gltf) != ModelFormat::gltf;
}

class Lander {
public:
    Lander(Path sources, const Library& library) : sources_(std::move(sources)), library_(library) {}

    void land(const std::string& folder, const DroppedFiles& files) {
        if (std::ranges::none_of(files, is_buildable)) {
            std::vector<std::string> names;
            for (const DroppedFile& file : files) names.push_back(file.path.generic_string());
            throw Error({some_of(names), "no-assets", "there is no model in it, so it was left out",
                         "drop a GLB, glTF, FBX, OBJ, VRM or ZIP, together with the files that it names"});
        }
        const UploadFolder upload(sources_);
        const std::string name = unused_source_name(folder.empty() ? name_for(files) : folder, sources_);
        const auto note = [&](const Problem& error) { result.errors.push_back(upload.as_uploaded(error)); };
        const std::optional<Problem> error = attempt(name, [&] {
            for (const DroppedFile& file : files) write_file(upload.path() / name / file.path, file.bytes);
            const DownloadTrial trial = try_download(upload.path(), folder.empty());
            std::vector<Source> sound;
            for (std::size_t i = 0; i < trial.errors.size(); ++i) {
                if (trial.errors[i]) note(*trial.errors[i]);
                // What a setting can put right must be there to be given it.
                if (!trial.errors[i] || trial.errors[i]->remedy.find(settings_name) != std::string::npos)
                    sound.push_back(trial.library.sources[i]);
            }
            if (folder.empty() && trial.merged.empty() && trial.library.sources.size() == files.size()) {
                for (const Source& source : sound) land_alone(source);
            } else if (!sound.empty() || !trial.library.drawn.empty()) {
                land_folder(upload.path(), name, sound, trial.library.drawn);
            }
        });
        if (error) note(*error);
    }

    Landing result;

private:
    void land_alone(Source source) {
        const Blob bytes = read_file(source.model);
        const auto is_twin = [&](const Source& other) { return file_holds(other.model, bytes.view()); };
        if (const auto twin = std::ranges::find_if(library_.sources, is_twin); twin != library_.sources.end()) {
            result.ids.push_back(twin->id);
            result.warnings.push_back({source.model.filename().string(), "already-there",
                                       "it is among the sources already, as " + twin->relative, "none is needed"});
            return;
        }
        source.id = unused_source_name(source.model.stem().string(), sources_);
        move_in(source.model, source.id + source.model.extension().string(), {source});
    }

    void land_folder(const Path& root, const std::string& name, const std::vector<Source>& assets,
                     const std::vector<DrawnSource>& drawn) {
        if (std::filesystem::exists(root / name / settings_name))
            result.warnings.push_back({name + "/" + settings_name, "misnamed-settings",
                                       "it is not read, since it is not at the top of the sources",
                                       "copy what you need of it into the one that is"});
        move_in(root / name, name, assets);
        for (const DrawnSource& sprite : drawn) result.ids.push_back(sprite.id);
    }

    void move_in(const Path& from, const std::string& name, const std::vector<Source>& assets) {
        const Path settings = sources_ / settings_name;
        const SettingsFile present = read_settings(settings);
        OrderedJson entries = OrderedJson::object();
        // Other formats are built unasked only while there is no glTF, and must not drop out as some arrives.
        for (const Source& other : library_.sources) {
            if (needs_importing(other) && !other.settings.imports) entries[other.id]["import"] = true;
        }
        for (const Source& asset : assets) {
            OrderedJson& entry = entries[asset.id];
            if (asset.settings.merge) entry["merge"] = true;
            if (needs_importing(asset)) entry["import"] = true;
            if (present.for_asset(asset.id).skip) entry["skip"] = false;
            entry["rebake"] = "auto";
        }
        std::filesystem::rename(from, sources_ / name);
        for (const Source& asset : assets) result.ids.push_back(asset.id);
        if (entries.empty()) return;
        const std::optional<Problem> unsaved = attempt(settings.string(), [&] {
            write_file(behind_links(settings), bytes_of(with_settings(settings, entries, 0)));
        });
        if (unsaved) result.warnings.push_back(*unsaved);
    }

    Path sources_;
    const Library& library_;
};

}  // namespace

Landing land_downloads(const std::vector<DroppedFile>& files, const Path& sources, const Library& library) {
    Lander lander(sources, library);
    for (const auto& download : group_by_download(files)) {
        if (const auto error = attempt("", [&] { lander.land(download.first, download.second); }))
            lander.result.errors.push_back(*error);
    }
    return std::move(lander.result);
}

}  // namespace shipshape
