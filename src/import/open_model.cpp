#include "import/open_model.h"

#include "base/hash.h"
#include "base/text.h"
#include "gltf/write.h"
#include "import/clip_titles.h"
#include "import/merged_unit.h"
#include "import/model_format.h"

namespace shipshape {
namespace {

GltfFile to_gltf(Download download) {
    GltfFile file = open_gltf(Blob(write_glb(download.model)));
    file.resource_paths = std::move(download.resource_paths);
    file.is_converted = true;
    file.warnings = std::move(download.warnings);
    file.bytes = download.bytes;
    file.hash = download.hash;
    return file;
}

/// Mixamo calls every clip `mixamo.com`, and only the file's name says what it is.
Download titled(Download download) {
    std::vector<Clip>& clips = download.model.clips;
    if (clips.size() == 1 && meaningful_part(clips.front().name).empty() &&
        format_named(download.path) == ModelFormat::fbx)
        clips.front().name = download.path.stem().string();
    return download;
}

/// A remedy of `merge` names flags, and here there are only settings.
Problem as_setting(Problem problem) {
    constexpr std::array<std::pair<const char*, const char*>, 5> keys{{{"--character", "character"},
                                                                       {"--bone", "bones"},
                                                                       {"--map", "map"},
                                                                       {"--keep-all", "keepAll"},
                                                                       {"--allow-unbound", "allowUnbound"}}};
    std::vector<std::string> named;
    for (const auto& [flag, key] : keys) {
        if (problem.remedy.find(flag) != std::string::npos) named.push_back(json_string(key));
    }
    if (!named.empty())
        problem.remedy = "give this asset " + some_of(named) +
                         R"( under "merge" in shipshape.json; docs/settings.md has their forms)";
    return problem;
}

void warn_of_unused(const MergeReport& report, Problems& warnings) {
    std::vector<std::string> left_out;
    for (const MergedClip& clip : report.clips) {
        if (clip.name.empty() && !clip.reason.starts_with("--map"))
            left_out.push_back(Path(clip.file).stem().string() + ": " + clip.source_name);
    }
    if (left_out.empty()) return;
    warnings.push_back({"", "clips-left-out",
                        "these clips fit no state, or repeat another, and are left out: " + some_of(left_out),
                        R"(to keep them, give this asset "merge": { "keepAll": true } in shipshape.json)"});
}

Download merge_or_pick(const DownloadFiles& files, const MergeOptions& options, const RigHints& hints,
                       bool must_merge) {
    if (files.files().size() == 1 && !must_merge)
        return titled(read_download(files.files().front().path, files.files().front().root, true));
    std::vector<Download> downloads = read_downloads(files, options);
    Download whole;
    Hasher hash;
    std::vector<std::string> unused;
    for (const Download& download : downloads) {
        hash.add(download.path.filename().string()).add(download.hash);
        whole.bytes += download.bytes;
        whole.resource_paths.push_back(download.path);
        if (&download != downloads.data() && download.model.clips.empty())
            unused.push_back(download.path.filename().string());
    }
    whole.hash = hash.hex();
    const std::string taken = downloads.front().path.filename().string();
    if (must_merge || unused.size() + 1 < downloads.size()) {
        MergeReport report;
        whole.model = merge_unit(std::move(downloads), options, hints, report);
        // These clips stay with their mesh.
        std::erase_if(report.warnings, [](const Problem& warning) { return warning.rule == "morph-tracks"; });
        whole.warnings = std::move(report.warnings);
        warn_of_unused(report, whole.warnings);
    } else {
        whole.model = std::move(downloads.front().model);
        whole.warnings = std::move(downloads.front().warnings);
    }
    if (!unused.empty()) {
        whole.warnings.push_back(
            {"", "models-left-out",
             "it is one asset, so " + taken + " was taken, and these are left out: " + some_of(unused),
             "to build them all, put each among the sources as a file of its own"});
    }
    return whole;
}

GltfFile open_many(const Path& path, const Path& root, const std::optional<MergeOptions>& merging,
                   const RigHints& hints) {
    MergeOptions options = merging.value_or(MergeOptions());
    options.source = path;
    for (Path& source : options.more_sources) source = root / source;
    Download whole;
    try {
        const DownloadFiles files(options, {});
        files.naming_archives([&] {
            whole = merge_or_pick(
                files, options, hints,
                merging.has_value() && (std::filesystem::is_directory(path) || !options.more_sources.empty()));
        });
        for (Path& resource : whole.resource_paths) resource = files.shown(resource.string());
    } catch (const Error& error) {
        throw Error(as_setting(error.problem()));
    }
    // Warnings are kept in a cache that other machines read, so they name no folder.
    for (Problem& warning : whole.warnings) {
        warning = as_setting(std::move(warning));
        if (!warning.file.empty() && warning.file != path.string())
            warning.message = Path(warning.file).filename().string() + ": " + warning.message;
        warning.file.clear();
    }
    return to_gltf(std::move(whole));
}

}  // namespace

GltfFile open_model(const Path& path, const Path& root, const std::optional<MergeOptions>& merging,
                    const RigHints& hints) {
    if (std::filesystem::is_directory(path) || format_of(path) == ModelFormat::zip ||
        (merging && !merging->more_sources.empty()))
        return open_many(path, root, merging, hints);
    return format_of(path) == ModelFormat::gltf ? open_gltf(path, root)
                                                : to_gltf(titled(read_download(path, root, false)));
}

}  // namespace shipshape
