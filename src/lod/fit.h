#pragma once

#include "lod/progressive_mesh.h"
#include "lod/samples.h"

namespace shipshape {

/// The values of a `CombinedMesh`, moved to suit the faces that are left.
struct FittedValues {
    std::vector<Float4> positions;
    std::vector<Float4> normals;
    std::vector<std::array<float, 2>> uvs;
    std::vector<Float4> colors;
};

/// A collapse leaves each point where the source has it, so a round thing shrinks and a normal speaks for one spot.
/// This fits them to the source's samples, by least squares. No point that `is_fixed` moves, and none further than
/// `reach`.
FittedValues fit_to_source(const CombinedMesh& mesh, const SampledSurface& surface, const ProgressiveMesh& collapsed,
                           const std::vector<bool>& is_fixed, float size_px, float reach);

}  // namespace shipshape
