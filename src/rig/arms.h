#pragma once

#include <array>
#include <optional>

#include "rig/volume.h"

namespace shipshape {

struct FoundArm {
    std::array<Vec3, 4> joints;  ///< The shoulder, the elbow, the wrist and the fingertips.
    double radius = 0;
    double confidence = 0;
};

/// The left arm and the right, where they stand clear of the body. An arm must pass near its wrist, if that is given.
std::array<std::optional<FoundArm>, 2> find_arms(const Volume& volume,
                                                 const std::array<std::optional<Vec3>, 2>& wrists);

/// A straight one.
FoundArm arm_between(const Volume& volume, const Vec3& shoulder, const Vec3& wrist);

}  // namespace shipshape
