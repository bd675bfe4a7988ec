#pragma once

#include <cstdint>
#include <vector>

#include "geometry/surface.h"
#include "render/rasteriser.h"

namespace shipshape {

/// An orthographic camera and its picture.
struct RasterTarget {
    Affine to_screen = Affine::Identity();  ///< To pixels right and down from the top left corner, and depth away.
    int width = 0;
    int height = 0;
};

/// The nearest triangle at the centre of each pixel, in rows from the top. Both sides of a triangle are drawn.
std::vector<std::uint32_t> rasterise(const Surface& surface, const RasterTarget& view);

}  // namespace shipshape
