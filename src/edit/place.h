#pragma once

#include "model/model.h"
#include "shipshape/placement.h"

namespace shipshape {

/// Turns, scales and stands the model by a new root node, `placement`, so that no node, skin or clip changes; then
/// adds the sockets. Sizes are those of the posed, skinned mesh at rest. Returns that node's transform.
Affine place(Model& model, const Placement& placement);

/// The turn that brings `up` to +Y.
Quat standing_turn(Up up);

}  // namespace shipshape
