#pragma once

#include <optional>
#include <span>

#include "geometry/line.h"
#include "geometry/surface.h"

namespace shipshape {

struct Collision {
    double angle_deg = 0;
    Vec3 place = Vec3::Zero();
};

/// The triangles of `all` that reach into the ring that `points` sweep in a whole turn.
Surface within_sweep(const Surface& all, std::span<const Vec3> points, const Line& axis);

/// Where the first of `points` meets `obstacles` as they turn from rest to `limit_deg`, which may be negative. Sliding
/// along a face is not meeting it.
std::optional<Collision> first_collision(std::span<const Vec3> points, const Surface& obstacles, const Line& axis,
                                         double limit_deg);

}  // namespace shipshape
