#pragma once

#include "contract/node_match.h"

namespace shipshape {

/// `match_nodes`, for a copy whose tree may have been flattened. Nodes with one name, or with none, are then no longer
/// told apart by their parents, so those that hold meshes are paired by where they draw them.
NodeMatch match_by_place(const Model& source, const Model& shipped);

}  // namespace shipshape
