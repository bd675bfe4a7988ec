#pragma once

#include "base/error.h"
#include "model/model.h"

namespace shipshape {

/// Warns of a model that is too small to be a unit, or seems to lie on its side, and names the setting for it.
Problems judge_stance(const Model& model, const Box& bounds);

}  // namespace shipshape
