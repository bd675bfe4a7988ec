#pragma once

#include <compare>
#include <cstdint>

#include "image/image.h"
#include "texture/analysis.h"
#include "texture/image_uses.h"

namespace shipshape {

struct Extent {
    int width = 0;
    int height = 0;

    auto operator<=>(const Extent&) const = default;
};

inline Extent extent_of(const Pixels& pixels) {
    return {pixels.width, pixels.height};
}

/// The size of the next mip level.
Extent halved(Extent extent);

enum class Kernel : std::uint8_t {
    sharp,  ///< As `area`, but Catmull-Rom where the size changes by less than half, since `area` blurs there.
    area,   ///< The mean of what a texel covers, as a GPU makes mipmaps. It never rings.
};

struct Filter {
    ImageUse use;
    Kernel kernel = Kernel::sharp;
    CellWalls walls;  ///< `area` mixes nothing across these, while the cell is at least a texel wide.
};

/// Filters colour in linear light, weighted by alpha where alpha is coverage. Normals come out unit length.
Pixels resample(const Pixels& source, Extent extent, const Filter& filter);

}  // namespace shipshape
