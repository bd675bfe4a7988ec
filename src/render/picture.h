#pragma once

#include "render/triangle_shader.h"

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

/// All that a picture shaded, in order, so that it can be shaded again with other textures.
struct FragmentLog {
    struct Run {
        const Shading* shading = nullptr;
        std::vector<Fragment> fragments;
        std::vector<std::uint32_t> samples;
        std::array<std::vector<TextureLookup>, Shading::input_count> lookups;  ///< For the inputs that have a texture.
    };

    std::vector<Run> runs;
    std::optional<SampleBuffer> solid;  ///< Before anything was blended over it.
};

/// Draws with every map that `Shading` has, and with mipmaps.
Picture draw_picture(const RenderScene& scene, const PosedVertices& posed, const Shot& shot,
                     FragmentLog* log = nullptr);

}  // namespace shipshape
