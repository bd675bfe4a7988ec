#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

struct PivotOptions {
    std::filesystem::path source;
    std::filesystem::path output;    ///< A `.glb`.
    bool fit = false;                ///< Also put each spinning part's origin and axis on its fitted shaft.
    std::vector<std::string> spins;  ///< Names of nodes to declare as spinning parts first.
    bool overwrite = false;          ///< `output` may be `source`.
};

struct PivotChange {
    std::string part;
    bool made_bare = false;  ///< Its mesh went to a child.
    double moved_m = 0;
    double turned_deg = 0;
};

struct PivotReport {
    std::vector<PivotChange> parts;  ///< Every part, changed or not.
    std::vector<Problem> warnings;
};

/// Restructures a source into empty pivot nodes, without changing its picture. Running it on its own output changes
/// nothing. Throws `Error`, and then writes nothing.
PivotReport pivot(const PivotOptions& options);

/// As `shipshape pivot --json` prints it.
std::string to_json(const PivotReport& report);

}  // namespace shipshape
