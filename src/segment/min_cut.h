#pragma once

#include <functional>

#include "geometry/adjacency.h"

namespace shipshape {

/// What each metre of seam costs at a place.
using SeamPrice = std::function<double(const Vec3& place)>;

/// The faces on the side of `moving` of the cheapest seam that parts them from all that `stays`. A seam is cheaper in
/// an inward crease. Faces that hang from `moving` alone go with it.
Faces min_cut(const MeshAdjacency& adjacency, const Faces& moving, const std::function<bool(std::uint32_t)>& stays,
              const SeamPrice& price);

}  // namespace shipshape
