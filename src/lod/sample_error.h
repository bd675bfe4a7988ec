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

    /// Begins to fetch what `of` reads of a sample. Waiting for memory is much of a collapse's time.
    void prefetch(std::uint32_t sample) const {
        __builtin_prefetch(&surface_.samples[sample].position);
        __builtin_prefetch(&surface_.samples[sample].uv);
        __builtin_prefetch(&surface_.samples[sample].before);
        __builtin_prefetch(&looks_[sample]);
        if (!surface_.bent.empty()) __builtin_prefetch(&surface_.bent[sample]);
    }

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
