#pragma once

#include "rig/voxel_binding.h"
#include "rig/welded_surface.h"

namespace shipshape {

/// Gives one set of weights to all of each loose piece that should not bend: a helmet, a sword, an eye. Cloth and limbs
/// are told from those by being open, or long and around their bones.
void stiffen_hard_pieces(const WeldedSurface& mesh, const Skeleton& skeleton, std::vector<BoneWeights>& weights);

}  // namespace shipshape
