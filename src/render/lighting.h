#pragma once

#include "render/lights.h"
#include "render/shading.h"

namespace shipshape {

/// Samples of one material that are ready to be lit, four to a lane. Vectors are in a camera's right, down and away.
struct SurfaceBatch {
    static constexpr std::size_t capacity = 64;

    std::array<Texel, capacity> color;     ///< Linear, with straight alpha.
    std::array<Float4, capacity> normal;   ///< Of any length; then roughness.
    std::array<Texel, capacity> emission;  ///< Then metalness.
    std::array<Float4, capacity> shares;   ///< Of the sky's light that arrives, and of light that passes through.
    std::array<Float4, capacity> place;    ///< Only where there are lights.
    std::size_t count = 0;
};

/// In sRGB, as a display shows them.
struct LitBatch {
    std::array<Texel, SurfaceBatch::capacity> color;
    std::array<Texel, SurfaceBatch::capacity> matte;  ///< With no reflections, which move at any change of a normal.
};

/// The metallic-roughness model of glTF, under a sky and a sun that stands above the camera's right. `up` is the sky's,
/// and `lights` are the model's own.
void light(const SurfaceBatch& batch, const Shading& shading, Float4 up, std::span<const Light> lights, LitBatch& lit);

}  // namespace shipshape
