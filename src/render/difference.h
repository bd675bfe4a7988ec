#pragma once

#include "render/picture.h"

namespace shipshape {

/// A place in a picture where another differs much.
struct Hotspot {
    int x = 0;
    int y = 0;
    float error = 0;
};

struct PictureDifference {
    double squared_error = 0;  ///< In eight-bit steps, summed over three channels
    std::size_t pixels = 0;    ///< and over those that either picture covers.
    float worst_patch = 0;     ///< From 0 to 1.
    std::vector<Hotspot> hotspots;
};

/// A patch's error is the mean colour difference of its 4 x 4 pixels. Pixels of patches beyond `patch_limit` are the
/// hotspots, one for each neighbourhood.
PictureDifference compare(const Picture& source, const Picture& copy, float patch_limit);

/// The two pictures, and a heat map of their difference, side by side.
Pixels draw_difference(const Picture& source, const Picture& copy);

}  // namespace shipshape
