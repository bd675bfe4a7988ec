#pragma once

#include "rig/voxel_binding.h"
#include "rig/welded_surface.h"

namespace shipshape {

/// Tries the weights in two strides of a walk, and blends them further wherever that stretches an edge.
void relieve_stretch(const WeldedSurface& mesh, const Skeleton& skeleton, BoundPoints& bound);

}  // namespace shipshape
