#pragma once

#include "model/mesh.h"

namespace shipshape {

/// To the nearest multiple of `step`.
float snapped(float value, double step);

/// Rounds `stream` to multiples of two to the power `exponent`.
void snap_to_grid(Stream& stream, int exponent);

/// The exponent of the largest power of two that is no more than `step`.
int grid_exponent(double step);

}  // namespace shipshape
