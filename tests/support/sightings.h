#pragma once

#include <vector>

#include "model/model.h"
#include "support/pictures.h"

namespace shipshape::test {

/// What one ray meets first.
struct Sighting {
    int material = -1;
    Vec3 place;
    Rgba texel{};  ///< Of the colour map, unfiltered; zero without one.
};

/// Casts a square grid of parallel rays, `width_m` across and centred on `middle`, at a model at rest. As in an engine,
/// they pass through the back of a face that is not double-sided. Rays that miss are left out.
std::vector<Sighting> look_along(const Model& model, const Vec3& direction, const Vec3& middle, double width_m,
                                 int rays_across = 64);

}  // namespace shipshape::test
