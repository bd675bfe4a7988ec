#pragma once

#include "geometry/surface.h"

namespace shipshape {

/// In *figure space* a figure is 1 tall and stands on Y = 0. It faces +Z, and X = 0 is its plane of symmetry.
struct FigureFrame {
    Quat rotation = Quat::Identity();  ///< From figure space to the model's.
    Vec3 origin_in_model = Vec3::Zero();
    double height_m = 1;
    double yaw_deg = 0;    ///< Once it is stood up, anticlockwise from +Z as seen from above.
    double asymmetry = 0;  ///< Roughly, the share of its surface that has no mirror image.

    [[nodiscard]] Vec3 to_model(const Vec3& point) const { return origin_in_model + height_m * (rotation * point); }
    [[nodiscard]] Vec3 to_figure(const Vec3& point) const {
        return rotation.conjugate() * (point - origin_in_model) / height_m;
    }
    [[nodiscard]] Surface to_figure(Surface surface) const;
    [[nodiscard]] FigureFrame turned_round() const;
};

/// Finds the upright plane of symmetry, given the turn that stands the model up. Of the two ways that it may then face,
/// this is the one nearer +Z. Throws when it has no area or is flat.
FigureFrame find_figure_frame(const Surface& surface, const Quat& standing);

}  // namespace shipshape
