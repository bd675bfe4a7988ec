#pragma once

#include "lod/progressive_mesh.h"
#include "lod/samples.h"

namespace shipshape {

/// The stretch of a history that leads to one tier.
struct CollapsePhase {
    float size_px = 0;  ///< Of one unit of the combined mesh.
    float bound = 0;    ///< No sample may be left further from the surface, in those units.
    std::uint64_t triangles = 0;
    double hopeless_error = 1;  ///< It ends early at this estimate of the picture's mean squared error.
};

/// Collapses edges, those that cost the picture least for each triangle first. `bvh` is of `surface_of(mesh)`.
CollapseHistory collapse_edges(const CombinedMesh& mesh, const SampledSurface& surface, const Bvh& bvh,
                               std::span<const CollapsePhase> phases, const RebakedPieces& is_rebaked);

}  // namespace shipshape
