#pragma once

#include "model/model.h"

namespace shipshape {

/// Takes a clip's travel over the ground out of it, at an even rate, so that it ends where it began and still sways
/// and bobs. The speed that it had is recorded with it.
void remove_root_motion(const Model& model, Clip& clip);

}  // namespace shipshape
