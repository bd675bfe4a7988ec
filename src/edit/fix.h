#pragma once

#include "base/error.h"
#include "model/model.h"

namespace shipshape {

/// Corrects what the glTF validator rejects but engines forgive, as engines would take it, and says what it did.
Problems fix_model(Model& model);

}  // namespace shipshape
