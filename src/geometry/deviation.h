#pragma once

#include <limits>
#include <vector>

#include "geometry/surface_index.h"

namespace shipshape {

/// A place on one surface that is far from the other.
struct Gap {
    Vec3 point;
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
};

/// The furthest that any point of `from` lies from `to`: a one-sided Hausdorff distance, by branch and bound after
/// Guthe, Borodin and Klein, "Fast and accurate Hausdorff distance calculation between meshes" (2005).
/// `guesses` remembers a near triangle for each point of `from`, which speeds up the same pair in another pose.
Deviation deviation(const Surface& from, const SurfaceIndex& to, const DeviationQuery& query,
                    std::vector<std::uint32_t>& guesses);

/// Measures one pair of surfaces both ways, in one pose after another.
class SurfaceGauge {
public:
    struct Result {
        double largest = 0;
        std::vector<Gap> on_first;
        std::vector<Gap> on_second;
    };

    /// A surface with nothing opposite is as far off as it is large.
    Result measure(const Surface& first, const Surface& second, DeviationQuery query);

private:
    std::vector<std::uint32_t> from_first_;
    std::vector<std::uint32_t> from_second_;
};

}  // namespace shipshape
