#pragma once

#include "lod/posed_instances.h"

namespace shipshape {

/// Thins dense meshes quickly, with meshoptimizer, to about `share` of their triangles. It gives up no more than each
/// mesh's `errors_m` by that library's estimate, and keeps seams and open edges.
std::vector<Mesh> predecimate(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                              double share, std::span<const double> errors_m);

}  // namespace shipshape
