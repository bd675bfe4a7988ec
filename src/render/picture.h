#pragma once

#include "render/rasteriser.h"

namespace shipshape {

/// A model as an engine shows it, for comparing. Pixels are sRGB on mid grey, and their alpha is coverage.
struct Picture {
    Pixels color;
    Pixels matte;                          ///< With no reflections.
    std::vector<std::uint32_t> triangles;  ///< The nearest of the scene's in each pixel, or `no_triangle`.
    std::vector<bool> is_contested;        ///< Another lies in the same plane there.
};

struct Shot {
    OrthoCamera camera;
    PixelRect window;
    int samples_across = 2;  ///< 1 or 2.
    float texture_step = 1;  ///< Mip levels are chosen as if samples were this share of their real distance apart.
};

/// Draws with every map that `Shading` has, and with mipmaps.
Picture draw_picture(const RenderScene& scene, const PosedVertices& posed, const Shot& shot);

}  // namespace shipshape
