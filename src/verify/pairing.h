#pragma once

#include <map>
#include <string>
#include <vector>

#include "contract/node_match.h"
#include "prepare/master.h"

namespace shipshape {

/// The nodes that hold meshes under one node that both models have. An optimiser may add children to carry a mesh,
/// so meshes are compared by such groups and not node by node.
struct MeshGroup {
    std::vector<int> in_master;
    std::vector<int> in_copy;
};

/// A master and one shipped file, side by side.
struct Pairing {
    const Master& master;
    const Model& copy;
    NodeMatch match;
    std::vector<int> owner;  ///< For each node of the copy, the master's twin of it or of its nearest ancestor.
    std::map<int, MeshGroup> groups;  ///< By owner; -1 for meshes under no shared node.
    std::string remedy;               ///< For what is missing or changed.
    std::string pivot_remedy;         ///< For a pivot or socket that has moved or gone.
};

Pairing pair_up(const Master& master, const Model& copy);

/// For messages.
std::string group_label(const Pairing& pairing, int owner);

}  // namespace shipshape
