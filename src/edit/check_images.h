#pragma once

#include <functional>

#include "model/model.h"

namespace shipshape {

/// Refuses a truncated or damaged image, without decoding any.
void check_images(const Model& model);

}  // namespace shipshape
