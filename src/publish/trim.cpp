#include "shipshape/trim.h"

#include <algorithm>
#include <chrono>

#include "base/cache.h"
#include "base/json.h"
#include "formats/manifest.h"
#include "publish/prune.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;
using Sizes = std::map<std::string, std::uint64_t>;

constexpr int usual_cache_mb = 5'000;

/// Links are not followed, so nothing outside the folder can be deleted.
Sizes list_files(const Path& folder) {
    Sizes sizes;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        std::error_code gone;
        const std::uint64_t size = entry.file_size(gone);
        if (!gone && !entry.is_symlink()) sizes[entry.path().lexically_relative(folder).generic_string()] = size;
    }
    return sizes;
}

/// Of a file that has just gone, it is long ago.
fs::file_time_type written_at(const Path& path) {
    std::error_code gone;
    return fs::last_write_time(path, gone);
}

fs::file_time_type days_ago(int days) {
    return fs::file_time_type::clock::now() - std::chrono::days(std::clamp(days, 0, 10'000));
}

void discard(const std::string& path, std::uint64_t size, TrimReport& report) {
    if (!report.dry_run) fs::remove(report.folder / path);
    report.deleted.push_back(path);
    report.deleted_bytes += size;
    report.kept_bytes -= size;
}

void trim_built(const TrimOptions& options, TrimReport& report) {
    const Path manifest = (report.folder = options.built) / manifest_name;
    if (!fs::exists(manifest))
        throw Error({options.built.string(), "unreadable", "there is no manifest there",
                     "name the folder that shipshape build wrote"});
    const FolderLock lock(options.built);
    const std::set<std::string> named =
        files_of(about_file(manifest.string(), [&] { return read_manifest(read_file(manifest).view()); }));
    const Sizes sizes = list_files(options.built);
    for (const auto& [path, size] : sizes) report.kept_bytes += is_hashed_name(path) ? size : 0;
    // A file that is newer than the manifest may be that of a build which has yet to finish.
    const fs::file_time_type newest = std::min(written_at(manifest), days_ago(options.days.value_or(0)));
    for (const std::string& path : prunable(sizes, named)) {
        // Here the bytes are at hand to prove that a name is ours, and not another tool's that looks the same.
        if (written_at(options.built / path) <= newest && name_matches(path, read_file(options.built / path).view()))
            discard(path, sizes.at(path), report);
    }
}

void trim_cache(const TrimOptions& options, TrimReport& report) {
    if (options.cache.starts_with("s3://"))
        throw Error({options.cache, "bad-usage", "a cache in a bucket is not trimmed from here",
                     "give its prefix a lifecycle rule that expires old objects"});
    report.folder = chosen_cache_folder(true, options.cache);
    if (!fs::is_directory(report.folder)) {
        if (options.cache.empty()) return;
        throw Error({options.cache, "unreadable", "there is no such folder", "check the path"});
    }
    std::vector<std::tuple<fs::file_time_type, std::string, std::uint64_t>> entries;
    for (const auto& [path, size] : list_files(report.folder)) {
        if (!is_cache_entry(path)) continue;
        entries.emplace_back(written_at(report.folder / path), path, size);
        report.kept_bytes += size;
    }
    std::ranges::sort(entries);
    const std::optional<int> most_mb =
        options.days ? options.max_size_mb : options.max_size_mb.value_or(usual_cache_mb);
    const fs::file_time_type oldest = options.days ? days_ago(*options.days) : fs::file_time_type::min();
    for (const auto& [used_at, path, size] : entries) {
        if (used_at < oldest || (most_mb && report.kept_bytes > std::uint64_t{1'000'000} * std::max(*most_mb, 0)))
            discard(path, size, report);
    }
}

}  // namespace

TrimReport trim(const TrimOptions& options) {
    TrimReport report{.dry_run = options.dry_run};
    or_throw([&] {
        if (!options.built.empty() && (!options.cache.empty() || options.max_size_mb))
            throw Error({"", "bad-usage", "--cache and --max-size are for a cache, and a built folder was named",
                         "trim one at a time"});
        (options.built.empty() ? trim_cache : trim_built)(options, report);
    });
    return report;
}

std::string to_json(const TrimReport& report) {
    return to_pretty_text({{"ok", true},
                           {"folder", report.folder.string()},
                           {"dryRun", report.dry_run},
                           {"deleted", report.deleted},
                           {"deletedBytes", report.deleted_bytes},
                           {"keptBytes", report.kept_bytes}});
}

}  // namespace shipshape
