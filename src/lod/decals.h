#pragma once

#include "lod/posed_instances.h"

namespace shipshape {

/// The least gap at which one face lies just before another, as a label does before a wall, if that is under `reach_m`.
/// Faces that the source has in one plane do not count, and neither does a speck.
std::optional<double> narrowest_layer_gap_m(const std::vector<Mesh>& meshes,
                                            const std::vector<MeshInstances>& instances, double size_m, double reach_m);

}  // namespace shipshape
