#pragma once

#include <functional>
#include <string>

#include "model/model.h"

namespace shipshape::test {

struct FigureShape {
    /// Names a bone from its side (`Left`, `Right` or empty) and its Mixamo name.
    std::function<std::string(const std::string& side, const std::string& bone)> name =
        [](const std::string& side, const std::string& bone) { return ("mixamorig:" + side).append(bone); };
    double leg_m = 0.9;
    double arm_droop_deg = 0;  ///< 0 for a T pose.
    double unit_m = 1;         ///< The armature's scale; its bones are in this unit.
    double roll_deg = 0;       ///< Every bone's axes are turned by a multiple of this.
};

/// A biped that stands on the ground and faces +Z, with a box of mesh on each bone.
Model figure(const FigureShape& shape = {});

/// For the default figure: one second in which the left foot slides back at `speed` m/s, flat on the ground, while
/// the right knee is raised and the right arm swings. With `travels`, the hips go forward instead and the foot stays.
Clip stride(const Model& figure, const std::string& name, double speed, bool travels);

}  // namespace shipshape::test
