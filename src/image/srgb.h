#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/lanes.h"

namespace shipshape {

/// RGBA. Each channel runs from 0 to 1.
using Texel = Float4;

constexpr std::size_t linear_steps = 16'384;  ///< Enough for every sRGB value to come back as itself.

/// Between bytes and linear light.
struct LightTables {
    std::array<float, 256> from_srgb{};
    std::array<float, 256> from_linear{};
    std::array<std::uint8_t, linear_steps + 1> to_srgb{};
};

const LightTables& light_tables();

/// Of linear light, which is clipped at 0 and 1.
inline std::uint8_t srgb_byte(float light, const LightTables& tables) {
    return tables
        .to_srgb[light > 0 ? static_cast<std::size_t>((std::min(light, 1.0F) * (2 * linear_steps)) + 1) / 2 : 0];
}

/// From an sRGB value, from 0 to 1.
double linear_light(double srgb);

// Every lane, to within a step of eight bits, for pictures that are only compared.

inline Float4 rough_linear(Float4 srgb) {
    return srgb * (0.05102F + (srgb * (0.44309F + (srgb * (0.73163F - (srgb * 0.2292F))))));
}

inline Float4 rough_srgb(Float4 light) {
    light = saturate(light);
    const Float4 root = sqrt(light);
    const Float4 curve = (0.81877F * root) + (0.31103F * sqrt(root)) - (0.05048F * light) - 0.07973F;
    return min(light * 12.92F, max(curve, splat(0.04F)));
}

}  // namespace shipshape
