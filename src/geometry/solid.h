#pragma once

#include "geometry/bvh.h"

/// A closed surface, taken as the boundary of what it holds.
namespace shipshape {

/// Welds equal points, drops faces with two equal corners, and turns the rest outward, or into their cavity. The
/// result does not depend on the order of the faces, nor on which corner each begins with.
Surface clean_solid(const Surface& loose);

/// Whether each edge is wound as often one way as the other.
bool is_closed(const Surface& surface);

/// Moves every point, and keeps faces outward under a mirror.
Surface transformed(Surface surface, const Affine& transform);

Box bounds_of(const Surface& surface);

/// Of a solid whose faces are outward.
bool is_within(const Bvh& solid, const Vec3& point);

/// Mass, and its first and second moments about the origin. These add up.
struct Mass {
    double kg = 0;
    Vec3 first = Vec3::Zero();
    Mat3 second = Mat3::Zero();

    Mass& operator+=(const Mass& more);
    [[nodiscard]] Vec3 center() const { return first / kg; }

    /// The tensor about `center`.
    [[nodiscard]] Mat3 inertia() const;
};

Mass mass_of(const Surface& solid, double kg_per_m3);

}  // namespace shipshape
