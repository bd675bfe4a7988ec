#pragma once

#include "lod/edge_quadrics.h"
#include "lod/fan.h"
#include "lod/surface_color.h"

namespace shipshape {

/// Estimates what a change to the surface does to the picture, as a share of its mean squared error.
class SampleError {
public:
    SampleError(const CombinedMesh& mesh, const SampledSurface& surface, float size_px,
                const RebakedPieces& is_rebaked);

    struct Result {
        float error = 0;
        float squared_distance = 0;  ///< Roughly the largest in any pose.
    };

    /// When `face` stands for a sample, at the place that `match` found.
    [[nodiscard]] Result of(std::uint32_t index, const LodFace& face, const FanMatch& match) const;

    /// When nothing does, and a face of the source shows in its place.
    [[nodiscard]] float of_lost(std::uint32_t sample, const LodFace& shown) const;

    /// When the lines of a quadric are drawn through `point`.
    [[nodiscard]] float of(const Quadric& quadric, Float4 point) const;

    /// For `Fan::nearest`.
    [[nodiscard]] float back_penalty(const SourceSample& sample) const;

private:
    struct Look {
        Float4 color;
        float normal_gain;
        float detail;  ///< The error for each squared pixel that the surface moves.
    };

    const CombinedMesh& mesh_;
    const SampledSurface& surface_;
    SurfaceColors colors_;
    float size_px_;
    const RebakedPieces& is_rebaked_;
    std::vector<Look> looks_;
};

}  // namespace shipshape
