#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

struct VerifyOptions {
    std::filesystem::path source;  ///< One model, or a folder of them.
    std::string shipped;           ///< A built folder; or, for one model, a file from any optimiser.
    bool deep = false;             ///< Also decode the meshes and clips, and measure them.
    bool strict = false;           ///< Warnings fail.
    std::optional<int> tier;       ///< Whose error bound applies to a file that no manifest lists.
    int threads = 0;               ///< 0 for every core.
};

/// The verdict on one file.
struct FileVerdict {
    std::string asset;
    std::string file;
    std::vector<Problem> failures;
    std::vector<Problem> warnings;
    std::optional<double> surface_error;  ///< With `deep`, as a share of the bounding diagonal.
    std::optional<double> motion_error;
};

struct VerifyReport {
    std::vector<FileVerdict> files;
    std::vector<Problem> errors;  ///< What could not be judged at all.
};

/// Compares what was shipped with its source. Throws `Error` only for what stops the whole run.
VerifyReport verify(const VerifyOptions& options);

/// No error and no failure.
bool passed(const VerifyReport& report);

/// As `shipshape verify --json` prints it.
std::string to_json(const VerifyReport& report);

}  // namespace shipshape
