#pragma once

#include <cstdint>

#include "model/mesh.h"

/// Things that spin about Y through the origin, one metre in radius.
namespace shipshape::test {

struct RotorShape {
    int blades = 3;
    double pitch_deg = 20;
    double inequality = 0;  ///< Each blade is up to this share longer or shorter, and this many radians out of place.
    double noise_m = 0;
    int first_blade_density = 1;  ///< The first blade has this many times the rows and columns of the others.
    std::uint32_t seed = 1;
};

/// A round hub, and tapered blades of a lens-shaped section.
Primitive rotor(const RotorShape& shape);

/// A closed cylinder.
Primitive drum(int sides, double width_m);

/// Adds the triangles of `more`, moved by `frame`. Only positions are kept.
void join_positions(Primitive& whole, const Primitive& more, const Affine& frame = Affine::Identity());

}  // namespace shipshape::test
