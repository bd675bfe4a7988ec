#pragma once

#include "rig/skeleton.h"

namespace shipshape {

/// One for each joint, adding up to 1.
using BoneWeights = Eigen::Array<float, mixamo::count, 1>;

/// Whether flesh may pass from one bone to the other at `point`. A hand and the hip that it touches are not so joined.
bool are_joined(const Skeleton& skeleton, int a, int b, const Vec3& point);

struct BoundPoints {
    std::vector<int> owners;  ///< The bone in whose part of the volume each point is.
    std::vector<BoneWeights> weights;
};

BoundPoints bind_by_voxels(const Volume& volume, const Skeleton& skeleton, const std::vector<Vec3>& points);

}  // namespace shipshape
