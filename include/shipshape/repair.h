#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

struct RepairOptions {
    std::filesystem::path source;   ///< One model, or a folder of them.
    std::filesystem::path shipped;  ///< Another optimiser's GLB, or a folder of them.
    std::filesystem::path output;   ///< A file or a folder, as `shipped` is.

    /// Finds an asset's files in a folder, as for `verify`. When empty: the source's own path, `{id}.glb` and
    /// `{id}.{tier}.glb`.
    std::string pattern;
};

struct RepairedFile {
    std::string shipped;
    std::string output;
    std::vector<std::string> pivots;  ///< Parts and sockets that were put back in place, or made empty.
    std::vector<std::string> nodes;   ///< Nodes that were lost, and are back.
    bool changed = false;
    std::vector<Problem> remaining;  ///< Failures of `verify` that no change to nodes can fix.
};

struct RepairReport {
    std::vector<RepairedFile> files;  ///< Those that were written.
    std::vector<Problem> errors;      ///< One for each that was refused.
    std::vector<Problem> warnings;
};

/// Restores the source's pivots and empty nodes in files that another optimiser made, changing only their JSON.
/// Throws `Error` only for what stops them all.
RepairReport repair(const RepairOptions& options);

/// As `shipshape repair --json` prints it.
std::string to_json(const RepairReport& report);

}  // namespace shipshape
