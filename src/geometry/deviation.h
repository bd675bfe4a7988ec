#pragma once

#include <limits>
#include <span>
#include <vector>

#include "geometry/bvh.h"

namespace shipshape {

/// A place on one surface that is far from the other.
struct Gap {
    Vec3 point = Vec3::Zero();
    double distance = 0;
    std::uint32_t own_triangle = 0;
    std::uint32_t nearest_triangle = 0;  ///< On the other surface.
};

struct DeviationQuery {
    double limit = 0;       ///< A result of at most 98% of this proves that the true distance is under it.
    double resolution = 0;  ///< Detail finer than this is not searched for, unless the proof needs it.
    double known = 0;       ///< A distance already found elsewhere; smaller ones are of no interest.
    double gaps_beyond = std::numeric_limits<double>::infinity();  ///< A triangle's search ends at the first such gap.
};

struct Deviation {
    double largest = 0;  ///< At a real point, or `known`.
    std::vector<Gap> gaps;
    std::vector<Gap> peaks;  ///< The furthest place in each triangle that had to be searched closely.
};

/// The furthest that any point of some triangles of `from` lies from `to`: a one-sided Hausdorff distance, by branch
/// and bound. `guesses` remembers a near triangle for each point of `from`, which speeds up the next pose.
Deviation deviation(const Surface& from, std::span<const std::uint32_t> triangles, const Bvh& to, DeviationQuery query,
                    std::vector<std::uint32_t>& guesses);

}  // namespace shipshape
