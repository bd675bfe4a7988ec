#pragma once

#include <vector>

#include "geometry/adjacency.h"

namespace shipshape {

/// Places where `faces` cross, or all but touch, faces that are neither among them nor flagged.
std::vector<Vec3> touching_places(const MeshAdjacency& adjacency, const Faces& faces, FaceFlags passed_over);

}  // namespace shipshape
