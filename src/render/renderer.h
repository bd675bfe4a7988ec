#pragma once

#include <vector>

#include "render/rasteriser.h"

namespace shipshape {

struct Rendering {
    Pixels pixels;
    std::vector<float> depths;  ///< At each pixel's centre, in pixels beyond the scene's centre; infinite at none.
};

/// Textured, lit from the upper left and the sky, and anti-aliased, on a transparent ground.
Rendering render(const RenderScene& scene, const PosedVertices& posed, const OrthoCamera& camera,
                 const PixelRect& window);

}  // namespace shipshape
