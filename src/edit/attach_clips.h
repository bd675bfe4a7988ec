#pragma once

#include "base/error.h"
#include "model/model.h"

namespace shipshape {

/// Adds the clips of a mesh-less file to the character that it belongs to, pairing their nodes by name. Warns where
/// the two disagree on bone names, hierarchy or rest pose, and throws when a clip would move nothing.
Problems attach_clips(Model& character, Model animations);

}  // namespace shipshape
