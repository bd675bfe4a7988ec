#pragma once

#include <algorithm>

#include "image/image.h"
#include "image/srgb.h"
#include "model/material.h"

namespace shipshape {

/// An image with its mipmaps, read as a GPU reads it.
class MipmappedTexture {
public:
    /// Levels that are not given are made as a GPU makes them. With `weighs_alpha`, what cannot be seen counts for
    /// little in them, so that a cut-out gets no dark fringe.
    MipmappedTexture(std::vector<Pixels> levels, bool is_srgb, bool weighs_alpha = false);

    [[nodiscard]] const std::vector<Pixels>& levels() const { return levels_; }

    /// The level at which one sample, which covers `uv_area`, is about one texel.
    [[nodiscard]] int level_for(float uv_area) const;

    /// The level that a GPU chooses, when one sample's step across and down moves the UV by these.
    [[nodiscard]] float level_for(const std::array<float, 2>& across, const std::array<float, 2>& down,
                                  const Sampling& sampling) const;

    /// In linear light, with straight alpha.
    [[nodiscard]] Texel at(float u, float v, int level, const Sampling& sampling) const;

    /// The same between two levels, quicker, and right to about a step of eight bits.
    [[nodiscard]] Texel trilinear(float u, float v, float level, const Sampling& sampling) const;

private:
    std::vector<Pixels> levels_;
    bool is_srgb_;
    const LightTables* tables_ = &light_tables();
};

/// A KTX2 brings its own levels. Errors do not name the image.
std::vector<Pixels> decode_levels(ByteView image);

}  // namespace shipshape
