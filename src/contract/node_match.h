#pragma once

#include <vector>

#include "model/model.h"

namespace shipshape {

/// Which node of one model is which node of another; -1 where it has no twin.
struct NodeMatch {
    std::vector<int> to_copy;
    std::vector<int> to_source;
};

/// Pairs nodes by path, and equal names among siblings by their order. A named node that is not found at its path is
/// then sought anywhere.
NodeMatch match_nodes(const Model& source, const Model& copy);

/// Whether a node that has a twin hangs from something other than its parent's twin.
bool is_reparented(const Model& source, const Model& copy, const NodeMatch& match, int node);

}  // namespace shipshape
