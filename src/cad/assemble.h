#pragma once

#include "cad/vehicle.h"
#include "model/model.h"

namespace shipshape::scad {

/// The vehicle as a model whose first node is its root, with its joints, markers, mounts and physics in extras.
Model assemble(const Manifest& manifest, const Vehicle& vehicle, Cache& cache, Problems& warnings);

}  // namespace shipshape::scad
