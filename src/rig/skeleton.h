#pragma once

#include <array>
#include <map>

#include "contract/mixamo.h"
#include "rig/volume.h"

namespace shipshape {

/// In figure space.
struct Skeleton {
    std::array<Vec3, mixamo::count> joints;
    std::array<double, mixamo::count> confidence{};  ///< From 0 to 1.
    double arm_radius = 0;
    double leg_radius = 0;
    bool are_legs_hidden = false;  ///< Under a robe or a belly, to below the knee.

    /// From a joint to the end of its bone.
    [[nodiscard]] Vec3 bone(int joint) const { return joints[joint + 1] - joints[joint]; }
};

/// By joint, in figure space.
using Marks = std::map<int, Vec3>;

/// Throws, with the reason, for what is not a figure with two legs and two free arms. Marks on a shoulder and its wrist
/// overrule that.
Skeleton fit_skeleton(const Volume& volume, double asymmetry, const Marks& marks);

}  // namespace shipshape
