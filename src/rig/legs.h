#pragma once

#include <array>
#include <optional>

#include "rig/volume.h"

namespace shipshape {

struct FoundLegs {
    /// For the left and the right: the hip, the knee, the ankle, the ball of the foot and its tip.
    std::array<std::array<Vec3, 5>, 2> joints;
    double radius = 0;
    double crotch_y = 0;  ///< Or the hem, or wherever else they cease to be apart. 0 when they never are.
};

/// Nothing when either side of the figure does not reach the ground. `chest` is midway between the shoulders.
std::optional<FoundLegs> find_legs(const Volume& volume, const Vec3& chest, std::optional<double> hips_y);

/// Points along the middle of both legs, up to about the hips of a person.
std::vector<Vec3> leg_axes(const Volume& volume);

/// How much further the feet reach toward +Z than toward -Z. Nothing when the legs are hidden.
std::optional<double> toe_lead(const Volume& volume);

}  // namespace shipshape
