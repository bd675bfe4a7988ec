#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "image/image.h"
#include "image/srgb.h"
#include "model/material.h"

namespace shipshape {

/// An sRGB image with its mipmaps, read as a GPU reads it.
class MipmappedTexture {
public:
    MipmappedTexture() = default;
    explicit MipmappedTexture(Pixels pixels);

    /// The level at which one sample, which covers `uv_area`, is about one texel.
    [[nodiscard]] int level_for(float uv_area) const;

    /// In linear light, with straight alpha.
    [[nodiscard]] Texel at(float u, float v, int level, const Sampling& sampling) const;

private:
    std::vector<Pixels> levels_;
    const LightTables* tables_ = &light_tables();
};

/// Of linear light, which is clipped at 0 and 1.
inline std::uint8_t srgb_byte(float light, const LightTables& tables) {
    return tables
        .to_srgb[light > 0 ? static_cast<std::size_t>((std::min(light, 1.0F) * (2 * linear_steps)) + 1) / 2 : 0];
}

}  // namespace shipshape
