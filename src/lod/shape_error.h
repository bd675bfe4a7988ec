#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/bvh.h"
#include "lod/posed_instances.h"

namespace shipshape {

/// A place where a simplified mesh is not good enough. Vertices are the source mesh's, numbered on through its
/// primitives.
struct Fault {
    std::size_t mesh = 0;
    std::uint32_t vertex = 0;  ///< The nearest.
    Triangle corners{};        ///< Of the simplified triangle there.
    double severity = 0;       ///< As a multiple of what is allowed.
};

/// A fault worse than this is rarely a surface out of place, and mostly a thin piece that is gone.
constexpr double vanished_severity = 2;

/// A mesh before and after simplification.
struct MeshPair {
    std::size_t mesh;
    const Bvh& source_at_rest;  ///< In its first shape.
    const Mesh& source;
    const Mesh& simplified;
    const std::vector<std::uint32_t>& origins;  ///< For each simplified vertex, the source's.
};

struct MeshVerdict {
    double error_m = 0;
    std::vector<Fault> faults;
};

/// Measures a pair both ways, in each of `shapes`. `known_m` is an error already found in another mesh. With no
/// faults, the error is at most `allowed_m`, and what the search cannot see is within 3% of that.
MeshVerdict judge_mesh(const MeshPair& pair, std::span<const PosedInstance> shapes, double allowed_m, double known_m,
                       double size_m);

}  // namespace shipshape
