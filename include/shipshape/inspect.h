#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

struct Inspection {
    std::string id;
    std::string json;  ///< The sidecar's keys, then `sizes` and `warnings`.
    std::string text;  ///< The same for people. Its layout may change.
};

struct InspectReport {
    std::vector<Inspection> assets;
    std::vector<Problem> errors;  ///< One for each asset that could not be read.
};

/// What a game will find in one model, or in each under a folder.
InspectReport inspect(const std::filesystem::path& source);

/// With `lists_nodes`, each also has its tree of nodes.
InspectReport inspect(const std::filesystem::path& source, bool lists_nodes);

/// `on_progress` is called as each asset ends, from any thread but never twice at once.
InspectReport inspect(const std::filesystem::path& source, bool lists_nodes,
                      const std::function<void(std::size_t done, std::size_t total)>& on_progress);

/// As `shipshape inspect DIR --json` prints it.
std::string to_json(const InspectReport& report);

}  // namespace shipshape
