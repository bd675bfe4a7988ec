#include "cad/stl.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"

namespace shipshape::scad {

// A header of 84 bytes, then 50 for each face, with its corners after its normal.
Surface read_stl(ByteView bytes) {
    Surface surface;
    for (std::size_t face = 84; face + 50 <= bytes.size(); face += 50) {
        const auto values = load<std::array<float, 9>>(bytes, face + 12);
        if (!std::ranges::all_of(values, [](float value) { return std::abs(value) < limits::magnitude; }))
            fail("a coordinate is not a finite number", "look for a division by zero");
        const auto corner = [&](std::size_t i) {
            return Vec3(values[3 * i] + 0.0, values[(3 * i) + 1] + 0.0, values[(3 * i) + 2] + 0.0);
        };
        append_triangle(surface, {corner(0), corner(1), corner(2)});
    }
    return surface;
}

}  // namespace shipshape::scad
