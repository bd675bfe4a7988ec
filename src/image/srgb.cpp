#include "image/srgb.h"

#include <cmath>

namespace shipshape {
namespace {

LightTables make_tables() {
    LightTables made;
    std::size_t step = 0;
    for (std::size_t code = 0; code < 256; ++code) {
        const auto value = static_cast<double>(code);
        made.from_srgb[code] = static_cast<float>(linear_light(value / 255));
        made.from_linear[code] = static_cast<float>(value / 255);
        const double next_code = linear_light((value + 0.5) / 255) * linear_steps;
        for (; step <= linear_steps && static_cast<double>(step) < next_code; ++step) {
            made.to_srgb[step] = static_cast<std::uint8_t>(code);
        }
    }
    return made;
}

}  // namespace

const LightTables& light_tables() {
    static const LightTables shared = make_tables();
    return shared;
}

double linear_light(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

}  // namespace shipshape
