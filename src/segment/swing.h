#pragma once

#include "geometry/adjacency.h"
#include "geometry/line.h"

namespace shipshape {

/// The faces of the arm or beam at `point` that swings about `axle`: much area behind short seams that are near the
/// axle. Flagged faces stay. Throws, with the reason, when there is no such thing.
Faces find_swinging(const MeshAdjacency& adjacency, const Vec3& point, const Line& axle, const FaceFlags& taken);

}  // namespace shipshape
