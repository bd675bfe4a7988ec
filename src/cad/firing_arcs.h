#pragma once

#include <array>
#include <vector>

#include "geometry/line.h"
#include "geometry/surface.h"

namespace shipshape {

/// From low to high, in degrees.
using Span = std::array<double, 2>;

/// A gun and what is round it, all at rest and in one space.
struct GunMount {
    Line traverse;
    Line elevation;
    Span traverse_deg{};
    Span elevation_deg{};
    Line fire;  ///< From the muzzle.
    Surface gun;
    Surface turret;  ///< What traverses with it, but does not elevate.
    Surface hull;
};

struct Sector {
    Span traverse_deg{};
    std::vector<Span> elevations_deg;  ///< At which it is clear.
};

/// Covers the traverse in steps of a degree, joined where they are alike. Throughout each span the line of fire is
/// proved to meet nothing; the barrel is tested at every half degree.
std::vector<Sector> firing_arcs(const GunMount& mount);

}  // namespace shipshape
