#pragma once

#include <vector>

#include "render/subject.h"

namespace shipshape {

/// An orthographic camera. The model's origin is at the corner of pixel (0, 0).
struct Lens {
    Mat3 axes;  ///< As `camera_axes` gives them.
    double pixels_per_m = 1;
};

/// Of the vertices, in pixels: right, down and away.
Box screen_bounds(const Posed& posed, const Lens& lens);

/// Whole pixels of a lens's picture.
struct Window {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

struct Photo {
    Pixels pixels;
    std::vector<float> depths;  ///< At each pixel's centre, in pixels beyond the subject's centre; infinite at none.
};

/// Textured, lit from the upper left and the sky, and anti-aliased, on a transparent ground.
Photo photograph(const Subject& subject, const Posed& posed, const Lens& lens, const Window& window);

}  // namespace shipshape
