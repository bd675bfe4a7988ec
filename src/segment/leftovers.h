#pragma once

#include <optional>

#include "geometry/line.h"
#include "geometry/surface.h"

namespace shipshape {

/// Faces of a rotor's blades that do not turn with it.
struct Leftovers {
    double share = 0;  ///< Of the rotor's own area.
    Vec3 place = Vec3::Zero();
};

/// Looks in `hull` for what completes the rotor's symmetry, and for scraps that hang on its blades alone. A wheel arch
/// or a duct is neither. `folds` is 0 when the rotor has no clear symmetry by itself.
std::optional<Leftovers> find_leftovers(const Surface& rotor, const Surface& hull, const Line& axis, int folds);

}  // namespace shipshape
