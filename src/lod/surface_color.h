#pragma once

#include "lod/combined_mesh.h"

namespace shipshape {

/// What the surface of a `CombinedMesh` looks like in even light, when the model is `size_px` across.
class SurfaceColors {
public:
    SurfaceColors(const CombinedMesh& mesh, float size_px);

    /// As a display shows it, over grey. `blur` is in mip levels.
    [[nodiscard]] Float4 at(std::uint32_t piece, Float4 uv, Float4 tint, float blur = 0) const;
    [[nodiscard]] Float4 at(const LodFace& face, Float4 weights, float blur = 0) const;

    /// The squared change in such a colour for each squared change in the normal.
    [[nodiscard]] float normal_gain(const LodFace& face, Float4 weights) const;

    /// How far the picture moves for each unit of UV; 0 for a piece with no UVs.
    [[nodiscard]] float pixels_per_uv(std::uint32_t piece) const { return pieces_[piece].pixels_per_uv; }

private:
    struct PieceScale {
        float pixels_per_uv = 0;
        std::array<float, Shading::input_count> levels{};
        bool has_tint = false;
    };

    [[nodiscard]] Texel input_at(std::uint32_t piece, std::size_t index, Float4 uv, float blur = 0) const;

    const CombinedMesh& mesh_;
    std::vector<PieceScale> pieces_;
};

}  // namespace shipshape
