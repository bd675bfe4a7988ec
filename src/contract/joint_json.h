#pragma once

#include "base/field.h"
#include "contract/conventions.h"

namespace shipshape {

/// From `extras.shipshape.joint`, or from a part's entry in `shipshape.json`, which have the same keys.
Joint read_joint(const Field& field);

}  // namespace shipshape
