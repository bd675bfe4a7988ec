#pragma once

#include "geometry/bvh.h"
#include "lod/combined_mesh.h"

namespace shipshape {

/// Another surface, close before or behind a sample. If the two cross, the wrong one shows.
struct NearLayer {
    float gap = 1;
    float contrast = 0;  ///< What that costs, for each unit of the sample's weight.
};

/// A place on the source, against which a simplified surface is judged.
struct SourceSample {
    Float4 position{};
    Float4 normal{};   ///< For shading.
    Float4 facing{};   ///< Of its face.
    Float4 weights{};  ///< Of its face's corners.
    Float4 uv{};
    std::uint32_t face = 0;
    std::uint32_t piece = 0;  ///< Of that face, which would otherwise be read for this alone.
    float weight = 0;  ///< Its share of the model's picture. One at a sharp point has none, and guards only the shape.
    NearLayer behind;
    NearLayer before;
};

/// The faces of a `CombinedMesh`, with samples all over them.
struct SampledSurface {
    std::vector<SourceSample> samples;  ///< In order of face.
    std::vector<BentPoint> bent;        ///< For each sample; empty when nothing bends.
    std::vector<float> exposure;        ///< For each face.
    std::vector<std::uint32_t> shells;  ///< For each point; the same for all that hang together.
    float picture_area = 1;             ///< That the model covers in an average view.
};

/// The combined faces at rest, for a `Bvh`.
Surface surface_of(const CombinedMesh& mesh);

SampledSurface sample_surface(const CombinedMesh& mesh, const Bvh& bvh);

BentPoint bent_at(const CombinedMesh& mesh, const Triangle& points, Float4 weights);

}  // namespace shipshape
