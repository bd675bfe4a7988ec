#include "prepare/library.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/folders.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "import/merged_unit.h"
#include "import/model_format.h"
#include "package/atomic_change.h"
#include "package/document.h"
#include "prepare/downloads.h"
#include "prepare/drawn.h"
#include "prepare/packages.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

bool is_model_named(const Path& path, std::string_view stem) {
    return has_model_extension(path) && lower_case(path.stem().string()) == stem;
}

/// The models called `stem` that lie beside `path`.
std::vector<Path> siblings_named(const Path& path, std::string_view stem) {
    std::vector<Path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".")) {
        if (is_model_named(entry.path(), stem)) found.push_back(path.parent_path() / entry.path().filename());
    }
    std::ranges::sort(found);
    return found;
}

Problem clash(const Path& first, const Path& second, const std::string& how) {
    return {first.string(), "id-clash", "it and " + second.string() + " would both be " + how,
            "rename or remove one of them"};
}

Source make_source(const Path& model, const Path& root, const Path& relative) {
    Source source{Path(relative).replace_extension().generic_string(), model, {}, root, relative.generic_string()};
    if (fs::is_directory(model)) source.id = source.relative;
    if (format_named(model) && lower_case(model.stem().string()) == "character" && relative.has_parent_path())
        source.id = relative.parent_path().generic_string();
    if (is_model_named(model, "character")) {
        const std::vector<Path> animations = siblings_named(model, "animations");
        if (!animations.empty()) source.animations = animations.front();
        if (fs::exists(model.parent_path() / unfinished_merge_name))
            source.conflict = {model.string(), "unfinished-merge",
                               "the merge that wrote it was cut short, so its clips may be another's",
                               "run that merge again"};
        if (animations.size() > 1) source.conflict = clash(animations[0], animations[1], "the clips of " + source.id);
    }
    if (from_json_text(json_string(source.relative)) != source.relative) {
        source.conflict = {model.string(), "bad-name", "its path is not UTF-8, so a manifest cannot name it",
                           "rename it"};
    }
    return source;
}

bool is_in_package(const Path& file, const std::set<Path>& documents) {
    for (Path folder = file.parent_path(); !documents.empty() && folder.has_relative_path();
         folder = folder.parent_path()) {
        if (documents.contains(folder / package_document_name)) return true;
    }
    return false;
}

Library sources_in_folder(const Path& folder, const SettingsFile& settings) {
    Library library;
    std::map<std::string, Source> by_id;
    std::vector<Source> others;
    const std::vector<Path> files = visible_files(folder);
    std::set<Path> documents;
    std::ranges::copy_if(files, std::inserter(documents, documents.end()), is_our_document);
    for (const Path& file : files) {
        const Path relative = file.lexically_relative(folder);
        const bool is_document = documents.contains(file);
        if (!is_document && is_in_package(file, documents)) continue;
        if (const auto drawn = as_drawn_source(file, folder, relative, library.warnings))
            library.drawn.push_back(*drawn);
        if (!is_document && !format_named(file)) {
            if (is_dangling(file)) library.dangling_links.push_back(relative.generic_string());
            continue;
        }
        if (const Path merged = is_document ? Path() : merged_folder_of(relative, settings); !merged.empty()) {
            const Source unit = make_source(folder / merged, folder, merged);
            const auto entry = by_id.try_emplace(unit.id, unit).first;
            if (entry->second.model != unit.model)
                entry->second.conflict = clash(entry->second.model, unit.model, "the asset " + unit.id);
            continue;
        }
        if (!is_document && !has_model_extension(file)) {
            others.push_back(make_source(file, folder, relative));
            continue;
        }
        if (is_model_named(file, "animations") && !siblings_named(file, "character").empty()) continue;
        const Source source =
            is_document ? package_source(file, folder, relative) : make_source(file, folder, relative);
        const auto [entry, is_new] = by_id.try_emplace(source.id, source);
        if (!is_new) entry->second.conflict = clash(entry->second.model, file, "the asset " + source.id);
    }
    for (auto& [id, source] : by_id) library.sources.push_back(std::move(source));
    std::vector<Source> all = library.sources;
    all.insert(all.end(), others.begin(), others.end());
    const std::vector<Path> clip_libraries = find_clip_libraries(all, settings);
    for (std::vector<Source>* list : {&all, &others, &library.sources})
        std::erase_if(*list, [&](const Source& source) { return is_under_any(source.relative, clip_libraries); });
    add_problems(library.warnings, suggest_merging(all, settings, folder), "");
    add_other_formats(std::move(others), std::ranges::any_of(files, has_model_extension) || !documents.empty(),
                      settings, folder, library);
    return library;
}

/// A file that the settings or a package name as some asset's clips is not an asset itself.
void assign_clip_files(const Path& root, std::vector<Source>& sources) {
    const auto real = [](const Path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    std::set<Path> named;
    for (Source& asset : sources) {
        if (!asset.document.empty() && !asset.animations.empty()) named.insert(real(asset.animations));
        if (asset.settings.animations.empty()) continue;
        const Path file = (root / asset.settings.animations).lexically_normal();
        named.insert(real(file));
        if (asset.model.lexically_normal() != file) asset.animations = file;
    }
    if (sources.size() > 1 && !named.empty())
        std::erase_if(sources,
                      [&](const Source& asset) { return asset.document.empty() && named.contains(real(asset.model)); });
}

/// A file that cannot be read is left for its own asset to report.
void find_clip_owners(std::vector<Source>& sources) {
    std::map<std::uintmax_t, std::vector<Source*>> by_size;
    for (Source& asset : sources) {
        if (std::error_code error; fs::is_regular_file(asset.animations, error))
            by_size[fs::file_size(asset.animations, error)].push_back(&asset);
    }
    for (const auto& [size, assets] : by_size) {
        std::map<Path, std::string> hashes;
        std::map<std::string, Source*> owners;
        for (Source* asset : assets) {
            std::string& hash = hashes[asset->animations];
            if (assets.size() == 1 ||
                (hash.empty() && attempt("", [&] { hash = content_hash(read_file(asset->animations).view()); })))
                continue;
            Source* owner = owners.try_emplace(hash, asset).first->second;
            if (owner != asset) owner->clips_owner = asset->clips_owner = owner->id;
        }
    }
}

/// Windows and macOS would read `Shipshape.json`, and hide the `.txt` that an editor adds.
void warn_of_misnamed_settings(const Path& root, Problems& warnings) {
    if (fs::exists(root / settings_name)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
        const std::string name = lower_case(entry.path().filename().string());
        for (const std::string ending : {"", ".txt", ".json", "c"}) {
            if (name != settings_name + ending) continue;
            warnings.push_back({entry.path().string(), "misnamed-settings",
                                "it is not read, since its name is not exactly shipshape.json",
                                "rename it to shipshape.json"});
        }
    }
}

}  // namespace

SettingsFile read_settings(const Path& path) {
    return about_file(path.string(), [&] {
        return fs::exists(behind_links(path)) ? SettingsFile(read_file(path).view()) : SettingsFile();
    });
}

Library find_models(const Path& source) {
    Library library = find_sources(source);
    if (library.sources.empty())
        throw Error({source.string(), "no-assets", "there is no model here, only drawn sprites", "name a model"});
    return library;
}

Source find_source(const Path& model, const Path& root) {
    if (std::error_code error; !fs::exists(model, error)) fail("there is no such file", "check the path");
    const Path relative =
        fs::absolute(model).lexically_normal().lexically_relative(fs::absolute(root).lexically_normal());
    if (relative.empty() || *relative.begin() == "..")
        fail("it is not under " + root.string(), "name the folder that it is built from");
    Source source = make_source(model, root, relative);
    source.settings = read_settings(root / settings_name).for_asset(source.id);
    return source;
}

bool has_model_extension(const Path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".glb" || extension == ".gltf";
}

Library find_sources(const Path& source) {
    if (std::error_code error; !fs::exists(source, error)) {
        throw Error({source.string(), "unreadable", "there is no such file or folder", "check the path"});
    }
    const Path document = fs::is_directory(source) ? source / package_document_name : source;
    const bool is_document = is_our_document(document);
    const bool is_folder = !is_document && fs::is_directory(source);
    Path root = is_folder ? source : document.has_parent_path() ? document.parent_path() : ".";
    Library library;
    if (is_document && document.filename() == package_document_name) {
        const Path folder = lasting_path(root);
        root = folder.parent_path();
        library.sources = {package_source(document, root, folder.filename() / package_document_name)};
    } else if (is_folder) {
        library = sources_in_folder(root, read_settings(root / settings_name));
    } else if (const auto drawn = as_drawn_source(source, root, source.filename(), library.warnings)) {
        library.drawn = {*drawn};
    } else {
        library.sources = {is_document ? package_source(source, root, source.filename())
                                       : make_source(source, root, source.filename())};
    }
    add_placed_packages(library.sources, root);

    const Path settings_path = root / settings_name;
    const SettingsFile settings = read_settings(settings_path);
    warn_of_misnamed_settings(root, library.warnings);
    for (Source& asset : library.sources) asset.settings = settings.for_asset(asset.id);
    assign_clip_files(root, library.sources);
    if (!is_folder) return library;

    for (const std::string& glob : settings.globs()) {
        const auto matches = [&](const auto& asset) { return glob_matches(glob, asset.id); };
        if (fs::is_directory(root / glob) && settings.says_whether_to_merge(glob)) continue;
        if (std::ranges::any_of(library.sources, matches) || std::ranges::any_of(library.drawn, matches)) continue;
        library.warnings.push_back({settings_path.string(), "unused-setting", json_string(glob) + " matches no asset",
                                    "write it as an id: a path with / and no extension; shipshape inspect lists them"});
    }
    std::erase_if(library.sources, [](const Source& asset) { return asset.settings.skip; });
    std::erase_if(library.drawn, [&](const DrawnSource& drawn) { return settings.for_asset(drawn.id).skip; });
    find_clip_owners(library.sources);
    if (library.sources.empty() && library.drawn.empty()) {
        throw Error({source.string(), "no-assets",
                     "there is no .glb, .gltf, .fbx, .obj, .vrm or .zip to use in this folder",
                     R"(check the path, and any "skip" or "import" in shipshape.json)"});
    }
    return library;
}

}  // namespace shipshape
