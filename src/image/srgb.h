#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace shipshape {

/// RGBA in one register, as GCC and Clang spell it. Each channel runs from 0 to 1.
using Texel = float __attribute__((vector_size(16)));

constexpr std::size_t linear_steps = 16'384;  ///< Enough for every sRGB value to come back as itself.

/// Between bytes and linear light.
struct LightTables {
    std::array<float, 256> from_srgb{};
    std::array<float, 256> from_linear{};
    std::array<std::uint8_t, linear_steps + 1> to_srgb{};
};

const LightTables& light_tables();

/// From an sRGB value, from 0 to 1.
double linear_light(double srgb);

}  // namespace shipshape
