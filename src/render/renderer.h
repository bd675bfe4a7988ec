#pragma once

#include <vector>

#include "render/scene.h"

namespace shipshape {

/// An orthographic camera. The model's origin is at the corner of pixel (0, 0).
struct OrthoCamera {
    Mat3 axes;  ///< As `camera_axes` gives them.
    double pixels_per_m = 1;
};

/// Of the vertices, in pixels: right, down and away.
Box screen_bounds(const PosedVertices& posed, const OrthoCamera& camera);

/// Whole pixels of a camera's picture.
struct PixelRect {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

struct Rendering {
    Pixels pixels;
    std::vector<float> depths;  ///< At each pixel's centre, in pixels beyond the scene's centre; infinite at none.
};

/// Textured, lit from the upper left and the sky, and anti-aliased, on a transparent ground.
Rendering render(const RenderScene& scene, const PosedVertices& posed, const OrthoCamera& camera,
                 const PixelRect& window);

}  // namespace shipshape
