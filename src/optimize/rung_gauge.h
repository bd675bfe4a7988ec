#pragma once

#include <vector>

#include "optimize/showings.h"

namespace shipshape {

/// A place where a simplified mesh is not good enough.
struct Fault {
    std::size_t mesh = 0;
    std::uint32_t vertex = 0;  ///< The nearest of the source mesh's, numbered on through its primitives.
    double severity = 0;       ///< As a multiple of what is allowed.
};

struct MeshVerdict {
    double error_m = 0;
    std::vector<Fault> faults;  ///< At most one for each simplified triangle and shape.
};

/// Measures `simplified` against `source` both ways, in each of its shapes. `known_m` is an error already found in
/// another mesh. With no faults, the true distance is under `limit_m` in all those shapes.
MeshVerdict judge_mesh(std::size_t mesh, const Mesh& source, const Mesh& simplified, const MeshShowings& showings,
                       double limit_m, double known_m, double size_m);

}  // namespace shipshape
