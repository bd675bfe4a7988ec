#pragma once

#include "base/json.h"
#include "model/model.h"

namespace shipshape {

/// Adds `roles`, `markers`, `mounts`, `physics`, `proofs` and `provenance` to a sidecar, where the model's extras have
/// them. Throws when those cannot be read.
void add_vehicle_keys(const Model& model, OrderedJson& sidecar);

}  // namespace shipshape
