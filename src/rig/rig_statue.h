#pragma once

#include "base/error.h"
#include "formats/rig_setting.h"
#include "model/model.h"
#include "rig/figure.h"

namespace shipshape {

/// Whether it has neither a skin nor a humanoid's bones.
bool is_statue(const Model& model);

/// Gives a statue a skeleton and weights, and placeholder clips if asked. Throws, with the reason, when it is not a
/// figure that can be rigged.
RiggedFigure rig_statue(Model& model, const RigHints& hints, bool adds_clips, Problems& warnings);

/// Those that move flesh, in the model's coordinates.
std::vector<RiggedJoint> describe_joints(const RiggedFigure& figure);

}  // namespace shipshape
