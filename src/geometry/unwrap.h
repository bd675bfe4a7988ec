#pragma once

#include "geometry/surface.h"

namespace shipshape {

/// Cuts a welded surface into charts, and packs them in the unit square with a gutter that suits a texture `side`
/// texels across. Returns a UV for each corner of each triangle.
std::vector<Eigen::Vector2f> unwrap(const Surface& surface, int side);

}  // namespace shipshape
