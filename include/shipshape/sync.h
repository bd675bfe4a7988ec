#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

/// Credentials come from `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and `AWS_SESSION_TOKEN`.
struct SyncOptions {
    std::filesystem::path built;  ///< The folder that `build` wrote.
    std::string destination;      ///< `s3://BUCKET/PREFIX`.
    std::string endpoint;         ///< By default `AWS_ENDPOINT_URL`, or else Amazon's.
    bool dry_run = false;
    bool prune = false;  ///< Delete built files that neither this release nor the one before it names.

    /// Called as each upload ends, from any thread but never twice at once.
    std::function<void(std::size_t done, std::size_t total)> on_progress;
};

/// With `dry_run`, what would have been done.
struct SyncReport {
    std::vector<std::string> uploaded;  ///< Paths from the manifest, without the manifest itself.
    std::uint64_t uploaded_bytes = 0;
    std::uint64_t already_there = 0;
    bool manifest_changed = false;
    std::vector<std::string> deleted;
    bool dry_run = false;
    std::vector<Problem> warnings;
};

/// Uploads what the bucket lacks, and then the manifest. Throws `Error` when it cannot finish, and the release that
/// the bucket's manifest names is then still whole. (`sync` itself is a function of the C library.)
SyncReport sync_release(const SyncOptions& options);

/// As `shipshape sync --json` prints it.
std::string to_json(const SyncReport& report);

}  // namespace shipshape
