#pragma once

#include <map>
#include <optional>

#include "base/algebra.h"
#include "base/field.h"
#include "shipshape/rig.h"

namespace shipshape {

/// What a user says about a figure that is to get a skeleton.
struct RigHints {
    std::map<int, Vec3> marks;  ///< By `mixamo::Id`, in the source's coordinates.
    Up up = Up::plus_y;
    std::optional<Facing> faces;  ///< Once it is stood up.
    bool is_turned = false;       ///< Whether the user has given it a turn.
};

struct RigSetting {
    bool is_on = false;
    bool adds_clips = true;  ///< Placeholders, when it has no others.
    RigHints hints;
};

/// Reads `rig`, `up`, `faces` and `turn` from one layer of the settings.
void apply_rig_setting(const Field& layer, const Placement& placement, RigSetting& rig);

/// Adds `marks`, by their joints. Throws for a name that is no joint's.
void add_marks(const JointMarks& marks, RigHints& hints);

}  // namespace shipshape
