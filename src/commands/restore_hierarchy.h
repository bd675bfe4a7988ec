#pragma once

#include <map>
#include <string>
#include <vector>

#include "prepare/master.h"

namespace shipshape {

/// A shipped model with its source's node tree back.
struct RestoredHierarchy {
    Model model;                     ///< Its nodes keep their indices; new ones come after.
    std::map<int, int> new_holders;  ///< For each node that gave up its mesh, the child that has it.
    std::vector<std::string> pivots;
    std::vector<std::string> lost_nodes;
};

/// Gives each node of `shipped` its source's parent, rest transform and custom properties, and brings back those that
/// were pruned. Every mesh stays where it is drawn: what the optimiser folded into a node goes to a child. Throws when
/// that would change a clip or a skin.
RestoredHierarchy restore_hierarchy(const Master& master, const Model& shipped);

}  // namespace shipshape
