#pragma once

#include <string>
#include <vector>

#include "contract/parts.h"
#include "geometry/adjacency.h"

namespace shipshape {

/// Where a face of a mesh is in its model.
struct FaceSource {
    int node = -1;
    std::uint32_t primitive = 0;
    std::uint32_t triangle = 0;
    bool is_mirrored = false;  ///< By its node, so the mesh has its last two corners swapped.
};

/// A model's triangles at rest, in model space.
struct Cuttable {
    MeshAdjacency adjacency;
    std::vector<FaceSource> sources;
    Surface others;    ///< Those that cannot be cut: skinned, instanced, or in a part that spins already.
    std::string hash;  ///< Of the mesh's triangles. Saved cuts hold it, so its recipe must not change.
};

Cuttable find_cuttable(const Model& model, const std::vector<Part>& parts);

}  // namespace shipshape
