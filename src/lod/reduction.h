#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "model/mesh.h"

namespace shipshape {

/// A corner of a simplified triangle, as two vertices of the primitive that it came from. They differ where the
/// triangle has grown past the edge of its UV island.
struct Corner {
    std::uint32_t shape = 0;      ///< Gives its position, normal, skin and morphs.
    std::uint32_t texturing = 0;  ///< Gives its UVs and colours.
};

/// A simplification of a model's meshes, small enough to cache.
struct Reduction {
    std::vector<std::vector<Corner>> pieces;  ///< For each primitive of each mesh in turn; empty to leave it whole.
    std::uint64_t triangles = 0;              ///< As drawn.
    double error_m = 0;
};

/// `pieces` begins with the mesh's first primitive. `origins` gets the vertex that gave each new vertex its shape,
/// both numbered on through the primitives.
Mesh reduced(const Mesh& mesh, std::span<const std::vector<Corner>> pieces, std::vector<std::uint32_t>& origins);

/// All of them; an empty reduction leaves them whole.
std::vector<Mesh> reduced(const std::vector<Mesh>& meshes, const Reduction& reduction);

Bytes to_bytes(const Reduction& reduction);

/// Of bytes that `to_bytes` made.
Reduction reduction_from_bytes(ByteView bytes);

}  // namespace shipshape
