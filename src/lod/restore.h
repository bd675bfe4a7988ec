#pragma once

#include "lod/combined_mesh.h"
#include "lod/reduction.h"

namespace shipshape {

/// Turns simplified triangles of wedges back into corners of the model's primitives. Each triangle takes all its
/// texturing from one chart, so that it never smears across a texture, and at a hard edge takes the normal that is
/// nearest to its own.
std::vector<std::vector<Corner>> restore_corners(const CombinedMesh& combined, const std::vector<Mesh>& meshes,
                                                 std::span<const std::uint32_t> triangles);

}  // namespace shipshape
