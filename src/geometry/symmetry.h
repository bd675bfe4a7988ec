#pragma once

#include <span>
#include <vector>

#include "geometry/bvh.h"

namespace shipshape {

struct SurfaceSample {
    Vec3 point;
    Vec3 normal;
};

/// Points spread evenly by area, whatever the tessellation, in an order whose every prefix is also even. Empty for a
/// surface with no area.
std::vector<SurfaceSample> sample_by_area(const Surface& surface, std::size_t count);

/// A turn that takes a surface onto itself, more or less.
struct Symmetry {
    Vec3 center;
    Vec3 axis;
    int folds = 2;
    double residual = 0;  ///< Mean distance from a turned sample to the surface, over the samples' RMS radius.
};

/// Improves a rough symmetry by up to `steps` of Gauss-Newton on those distances, and sets its residual.
///
/// Each blade gets its own angle, which absorbs uneven spacing, and the Geman-McClure weight ignores unequal tips. It
/// stops early when the residual is not on its way under `hopeless`.
Symmetry refine_symmetry(const Bvh& surface, std::span<const SurfaceSample> samples, Symmetry rough, int steps,
                         double hopeless = 1);

}  // namespace shipshape
