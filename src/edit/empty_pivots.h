#pragma once

#include <vector>

#include "contract/parts.h"

namespace shipshape {

/// The node whose morph weights a track drives, all together or one through a pointer; else -1.
int morphed_node(const Track& track);

/// Moves a node's mesh, and the tracks that morph it, to a new last child. Returns the child.
int move_mesh_to_child(Model& model, int node, std::string name);

/// Moves the mesh of each part that holds one to a new last child, `geo_<name>`. No node changes its index, and the
/// picture stays the same. Returns the parts' nodes that held a mesh.
std::vector<int> make_empty_pivots(Model& model, const std::vector<Part>& parts);

/// Replaces GPU instances with a child node for each, for readers that lack the extension. The mesh stays shared.
void expand_instances(Model& model);

}  // namespace shipshape
