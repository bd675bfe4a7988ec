#include "model/grid.h"

#include <algorithm>
#include <cmath>

namespace shipshape {

float snapped(float value, double step) {
    // Adding zero turns -0 into +0, which compresses like its neighbours.
    return static_cast<float>(std::rint(value / step) * step) + 0.0F;
}

int grid_exponent(double step) {
    // A scale of 0.99999994 must not put a mesh on another grid than its neighbour's.
    return std::ilogb(std::clamp(step * 1.0001, 0x1p-90, 0x1p90));
}

void snap_to_grid(Stream& stream, int exponent) {
    const double step = std::ldexp(1.0, exponent);
    for (float& value : stream.values) value = snapped(value, step);
    stream.storage = Storage::grid;
    stream.precision = exponent;
}

}  // namespace shipshape
