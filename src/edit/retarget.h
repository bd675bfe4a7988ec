#pragma once

#include <vector>

#include "contract/humanoid.h"

namespace shipshape {

/// A humanoid's model and skeleton.
struct HumanoidRig {
    const Model& model;
    Humanoid skeleton;
};

/// A clip of `from`, made for `to`, whatever their proportions, units, bone axes and rest poses.
///
/// Each bone turns as its twin does from rest, once the two rests are lined up, so limbs point the same way. The hips'
/// path is scaled by the length of the legs, and their height is set so that a foot is on the ground whenever the
/// original's is.
Clip retarget(const Clip& clip, const HumanoidRig& from, const HumanoidRig& to);

/// The nodes of `from` whose motion `retarget` carries over.
std::vector<int> retargeted_nodes(const HumanoidRig& from, const HumanoidRig& to);

}  // namespace shipshape
