#include "render/mipmapped_texture.h"

#include <algorithm>
#include <cmath>

#include "platform/threads.h"

namespace shipshape {
namespace {

Texel texel_of(const Pixels& pixels, int x, int y, const LightTables& tables) {
    const std::uint8_t* rgba = &pixels.rgba[4 * ((static_cast<std::size_t>(y) * pixels.width) + x)];
    return Texel{tables.from_srgb[rgba[0]], tables.from_srgb[rgba[1]], tables.from_srgb[rgba[2]],
                 tables.from_linear[rgba[3]]};
}

Pixels next_level(const Pixels& above, const LightTables& tables) {
    Pixels level = blank_pixels((above.width + 1) / 2, (above.height + 1) / 2);
    parallel_for(level.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < level.width; ++x) {
            Texel sum{};
            float weight = 0;
            float alpha = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const Texel texel = texel_of(above, std::min((2 * x) + (corner % 2), above.width - 1),
                                             std::min((2 * y) + (corner / 2), above.height - 1), tables);
                // What cannot be seen counts for little, so that a cut-out gets no dark fringe.
                const float share = texel[3] + 0.01F;
                sum += texel * share;
                weight += share;
                alpha += texel[3];
            }
            std::uint8_t* rgba = &level.rgba[4 * ((row * level.width) + x)];
            for (int c = 0; c < 3; ++c) rgba[c] = srgb_byte(sum[c] / weight, tables);
            rgba[3] = static_cast<std::uint8_t>(((alpha * 255) + 2) / 4);
        }
    });
    return level;
}

int wrapped(int index, int count, Wrap wrap) {
    if (index >= 0 && index < count) return index;
    if (wrap == Wrap::clamp) return index < 0 ? 0 : count - 1;
    const int period = wrap == Wrap::mirror ? 2 * count : count;
    const int place = ((index % period) + period) % period;
    return place < count ? place : period - 1 - place;
}

/// The texel that a coordinate is in, and how far into it.
std::pair<int, float> split_coordinate(float texels) {
    const float sane = std::abs(texels) < 1e9F ? texels : 0;
    const int whole = static_cast<int>(sane) - (sane < static_cast<float>(static_cast<int>(sane)) ? 1 : 0);
    return {whole, sane - static_cast<float>(whole)};
}

}  // namespace

MipmappedTexture::MipmappedTexture(Pixels pixels) {
    levels_.push_back(std::move(pixels));
    while (levels_.back().width > 1 || levels_.back().height > 1)
        levels_.push_back(next_level(levels_.back(), *tables_));
}

int MipmappedTexture::level_for(float uv_area) const {
    const float texels = uv_area * static_cast<float>(levels_[0].width) * static_cast<float>(levels_[0].height);
    return texels >= 4 ? std::min(std::ilogb(texels) / 2, static_cast<int>(levels_.size()) - 1) : 0;
}

Texel MipmappedTexture::at(float u, float v, int level, const Sampling& sampling) const {
    const Pixels& pixels = levels_[level];
    const float shift = sampling.nearest ? 0 : 0.5F;
    const auto [x, across] = split_coordinate((u * static_cast<float>(pixels.width)) - shift);
    const auto [y, down] = split_coordinate((v * static_cast<float>(pixels.height)) - shift);
    const int left = wrapped(x, pixels.width, sampling.wraps[0]);
    const int top = wrapped(y, pixels.height, sampling.wraps[1]);
    if (sampling.nearest) return texel_of(pixels, left, top, *tables_);
    const int right = wrapped(x + 1, pixels.width, sampling.wraps[0]);
    const auto row = [&](int at) {
        return (texel_of(pixels, left, at, *tables_) * (1 - across)) + (texel_of(pixels, right, at, *tables_) * across);
    };
    return (row(top) * (1 - down)) + (row(wrapped(y + 1, pixels.height, sampling.wraps[1])) * down);
}

}  // namespace shipshape
