#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/formats.h"
#include "shipshape/problem.h"

namespace shipshape {

struct VerifyOptions {
    std::filesystem::path source;  ///< One model, or a folder of them.

    /// A path or an http(s) URL: of a built folder; or, for one model, of a file from any optimiser.
    std::string shipped;

    bool deep = false;    ///< Also read whole files, decode the meshes and clips, and measure them.
    bool strict = false;  ///< Warnings fail.

    /// Finds another pipeline's files in `shipped`, in place of a manifest: `{id}.{tier}.glb`.
    std::string pattern;
    std::string clips_pattern;  ///< The same for its copies of `animations.glb`.

    /// Those that `{tier}` stands for; for one file, the one whose error bound applies.
    std::vector<int> tiers;

    int threads = 0;  ///< 0 for every core.
    /// With `deep`, a folder for a picture of each file that looks wrong: source, copy and heat map.
    std::filesystem::path diff;
    /// For a URL: the site that the game is served from. Requests then name it, and the CORS header must allow it.
    std::string origin;

    /// Called as each asset ends, from any thread but never twice at once.
    std::function<void(std::size_t done, std::size_t total)> on_progress;
};

/// The verdict on one file.
struct FileVerdict {
    std::string asset;
    std::string file;
    std::vector<Problem> failures;
    std::vector<Problem> warnings;
    std::optional<double> surface_error;  ///< With `deep`, as a share of the bounding diagonal.
    std::optional<double> motion_error;
    std::vector<Problem> notices;               ///< Worth knowing, and never a failure, even with `strict`.
    std::optional<AppearanceScore> appearance;  ///< With `deep`.
};

struct Traffic {
    std::uint64_t requests = 0;
    std::uint64_t bytes = 0;  ///< Of the answers' bodies.
};

struct VerifyReport {
    std::vector<FileVerdict> files;
    std::vector<Problem> errors;    ///< What could not be judged at all.
    std::vector<Problem> warnings;  ///< About the server, the manifest or the settings.
    std::vector<std::string>
        not_checked;  ///< What a pass does not vouch for: `freshness`, `hashes`, `sidecars`, `clips`, `sprites`.
    std::optional<Traffic> traffic;  ///< For a URL.
};

/// Compares what was shipped with its source. Throws `Error` only for what stops the whole run.
VerifyReport verify(const VerifyOptions& options);

/// No error and no failure.
bool passed(const VerifyReport& report);

/// As `shipshape verify` writes them for `--json` and `--junit`.
std::string to_json(const VerifyReport& report);
std::string to_junit(const VerifyReport& report);

}  // namespace shipshape
