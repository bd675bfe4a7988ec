#pragma once

#include "lod/fit.h"

namespace shipshape {

constexpr std::uint32_t no_face = ~0U;

/// Simplified meshes, in the order of the source's.
struct ExtractedMeshes {
    std::vector<Mesh> meshes;
    std::vector<std::vector<std::uint32_t>> faces;  ///< For each triangle of each mesh, its face in the combined mesh.
    std::vector<std::vector<std::uint32_t>> origins;  ///< For each vertex of each mesh, the one that it is shaped by.
    std::vector<bool> is_reshaped;                    ///< For each mesh.
    std::uint64_t triangles = 0;                      ///< As drawn.
};

/// Values that have moved are rounded as their streams are. A rebaked piece is welded across its UV seams.
ExtractedMeshes extract_meshes(const MeshSet& set, const CombinedMesh& combined, const CollapsedFaces& state,
                               const FittedValues& values, const RebakedPieces& is_rebaked);

/// The points that must stay where they are for the rounding to keep its promises: those that two meshes share, and
/// those on a finer grid than their mesh's. Locked points are among them.
std::vector<bool> find_immovable(const CombinedMesh& combined);

}  // namespace shipshape
