#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

/// With `built`, that folder is trimmed; without it, a cache.
struct TrimOptions {
    std::filesystem::path built;
    std::string cache;  ///< A folder; by default the one that `build` uses.

    /// Of a built folder, what was written in these days is kept. Of a cache, what was not used in them goes.
    std::optional<int> days;

    /// What a cache is brought down to, the longest unused going first. With no `days` either, it is 5,000.
    std::optional<int> max_size_mb;
    bool dry_run = false;
};

struct TrimReport {
    std::filesystem::path folder;
    bool dry_run = false;
    std::vector<std::string> deleted;  ///< From that folder.
    std::uint64_t deleted_bytes = 0;
    std::uint64_t kept_bytes = 0;  ///< Of Shipshape's own files there.
};

/// Deletes the files of earlier builds that the manifest does not name, or old entries of a cache. It touches no file
/// that `build` could not have written. Throws `Error`.
TrimReport trim(const TrimOptions& options);

/// As `shipshape trim --json` prints it.
std::string to_json(const TrimReport& report);

}  // namespace shipshape
