#include "pipeline/publication.h"

#include <algorithm>

#include "base/folders.h"
#include "base/text.h"
#include "pipeline/outcomes.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

bool lies_under(const std::string& path, const std::string& folder) {
    return path.starts_with(folder + "/");
}

/// A source that failed, or is out of reach, keeps the entry that it had.
void keep_entries(const auto& sources, const std::vector<std::string>& unreachable, const auto& previous,
                  auto& entries) {
    for (const auto& source : sources) {
        if (const auto kept = previous.find(source.id); kept != previous.end()) entries.insert(*kept);
    }
    for (const std::string& folder : unreachable) {
        for (const auto& entry : previous) {
            if (entry.first == folder || lies_under(entry.second.source_path, folder)) entries.insert(entry);
        }
    }
}

/// Other flags and settings may give the same files, and then a check passes.
void copy_provenance(const Manifest& previous, Manifest& manifest) {
    manifest.flags = previous.flags;
    for (auto& [id, asset] : manifest.assets) {
        if (previous.assets.contains(id)) asset.settings_hash = previous.assets.at(id).settings_hash;
    }
}

void warn_of_dropped(const Manifest& previous, const Manifest& manifest, const Path& path, Problems& warnings) {
    std::vector<std::string> dropped;
    for (const auto& [id, asset] : previous.assets) {
        if (!manifest.assets.contains(id)) dropped.push_back(id);
    }
    for (const auto& [id, drawn] : previous.sprites) {
        if (!manifest.sprites.contains(id)) dropped.push_back(id);
    }
    if (dropped.empty()) return;
    warnings.push_back({path.string(), "assets-dropped",
                        "it no longer lists what is not among these sources: " + some_of(dropped),
                        "to keep them, build the folder that holds all the sources"});
}

}  // namespace

Manifest previous_manifest(const Path& output) {
    const Path path = output / manifest_name;
    return about_file(path.string(),
                      [&] { return fs::exists(path) ? read_manifest(read_file(path).view()) : Manifest(); });
}

Publication::Publication(const Library& library, const BuildOptions& options)
    : library_(library), options_(options), path_(options.output / manifest_name), manifest_stamp_(stamp_of({path_})) {}

std::string Publication::sources_stamp() const {
    std::vector<Path> files;
    for (const Source& source : library_.sources)
        files.insert(files.end(), {source.model, source.animations, source.document});
    for (const DrawnSource& source : library_.drawn) files.push_back(source.file);
    if (!library_.sources.empty()) files.push_back(library_.sources.front().root / settings_name);
    return stamp_of(files);
}

Problems Publication::unreachable_folders() const {
    Problems errors;
    for (const std::string& link : library_.dangling_links) {
        const auto is_there = [&](const auto& entry) { return lies_under(entry.second.source_path, link); };
        if (Path(link).has_extension() && std::ranges::none_of(previous_manifest(options_.output).assets, is_there))
            continue;
        errors.push_back({(options_.source / link).string(), "unreadable",
                          "it is a link that leads nowhere; what was built from there is kept",
                          "mount or restore what it leads to, or delete the link"});
    }
    return errors;
}

void Publication::keep_unbuilt(Manifest& manifest) const {
    const Manifest previous = previous_manifest(options_.output);
    keep_entries(library_.sources, library_.dangling_links, previous.assets, manifest.assets);
    keep_entries(library_.drawn, library_.dangling_links, previous.sprites, manifest.sprites);
}

bool Publication::publish(Manifest manifest, bool is_last_try, BuildReport& report) const {
    std::optional<FolderLock> lock;
    if (!options_.check) {
        lock.emplace(options_.output);
        // A manifest is dated with the moment that its build began.
        if (fs::exists(path_) && stamp_of({path_}) != manifest_stamp_ && fs::last_write_time(path_) > began_at_) {
            if (!file_holds(path_, bytes_of(write_manifest(manifest))))
                report.warnings.push_back({path_.string(), "superseded",
                                           "a build that began later has written it, and that one stands",
                                           "none is needed"});
            return true;
        }
        const auto is_there = [&](const std::string& file) { return fs::exists(options_.output / file); };
        const bool is_whole = std::ranges::all_of(files_of(manifest), is_there);
        if (!is_last_try && (!is_whole || sources_stamp() != sources_stamp_)) return false;
        if (!is_whole)
            throw Error({options_.output.string(), "file-missing",
                         "files of this build keep being deleted while it runs",
                         "stop what deletes them, and build again"});
    }
    if (!report.errors.empty()) keep_unbuilt(manifest);
    if (options_.check) copy_provenance(previous_manifest(options_.output), manifest);
    const std::string text = write_manifest(manifest);
    if (file_holds(path_, bytes_of(text))) return true;
    const Manifest previous = previous_manifest(options_.output);
    if (options_.check) {
        report.differences.push_back(difference(path_));
        return true;
    }
    write_file(path_, bytes_of(text));
    std::error_code undated;
    fs::last_write_time(path_, began_at_, undated);
    warn_of_dropped(previous, manifest, path_, report.warnings);
    return true;
}

}  // namespace shipshape
