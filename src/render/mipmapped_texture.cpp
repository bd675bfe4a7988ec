#include "render/mipmapped_texture.h"

#include "image/basis.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Squares stand in for linear light.
Pixels next_level(const Pixels& above, bool is_srgb, bool weighs_alpha) {
    Pixels level = blank_pixels(std::max(above.width / 2, 1), std::max(above.height / 2, 1));
    const Int4 is_squared = is_srgb ? Int4{-1, -1, -1, 0} : Int4{};
    const std::size_t stride = 4 * static_cast<std::size_t>(above.width);
    const std::array<std::size_t, 4> corners{0, above.width > 1 ? 4U : 0, above.height > 1 ? stride : 0,
                                             (above.width > 1 ? 4 : 0) + (above.height > 1 ? stride : 0)};
    constexpr std::size_t rows_a_job = 128;
    const auto height = static_cast<std::size_t>(level.height);
    parallel_for((height + rows_a_job - 1) / rows_a_job, [&](std::size_t job) {
        for (std::size_t y = job * rows_a_job; y < std::min(height, (job + 1) * rows_a_job); ++y) {
            const std::uint8_t* from = &above.rgba[2 * y * stride];
            std::uint8_t* to = &level.rgba[4 * y * level.width];
            for (int x = 0; x < level.width; ++x, from += 8, to += 4) {
                Texel sum{};
                Texel weights{};
                for (const std::size_t corner : corners) {
                    const Texel texel = unpack_bytes(from + corner);
                    const float weight = weighs_alpha ? texel[3] + 2.5F : 1;
                    const Texel shares{weight, weight, weight, 1};
                    sum += (is_squared ? texel * texel : texel) * shares;
                    weights += shares;
                }
                sum /= weights;
                pack_bytes(is_squared ? sqrt(sum) : sum, to);
            }
        }
    });
    return level;
}

inline int wrapped(int index, int count, Wrap wrap) {
    if (index >= 0 && index < count) return index;
    if (wrap == Wrap::clamp) return index < 0 ? 0 : count - 1;
    const int period = wrap == Wrap::mirror ? 2 * count : count;
    const int place = ((index % period) + period) % period;
    return place < count ? place : period - 1 - place;
}

/// `read` decodes one texel.
[[gnu::always_inline]] inline Texel bilinear(const Pixels& pixels, float u, float v, const Sampling& sampling,
                                             bool nearest, const auto& read) {
    const auto place = [&](float coordinate, int count) {
        const float texels = (coordinate * static_cast<float>(count)) - (nearest ? 0 : 0.5F);
        return std::abs(texels) < 1e9F ? texels : 0;
    };
    const float x = place(u, pixels.width);
    const float y = place(v, pixels.height);
    const auto column = static_cast<int>(std::floor(x));
    const auto row = static_cast<int>(std::floor(y));
    const std::size_t stride = 4 * static_cast<std::size_t>(pixels.width);
    const float rightward = x - std::floor(x);
    const auto mix = [&](const std::uint8_t* upper_row, const std::uint8_t* lower_row, std::size_t first,
                         std::size_t second) {
        const Texel upper =
            read(upper_row + first) + ((read(upper_row + second) - read(upper_row + first)) * rightward);
        const Texel lower =
            read(lower_row + first) + ((read(lower_row + second) - read(lower_row + first)) * rightward);
        return upper + ((lower - upper) * (y - std::floor(y)));
    };
    if (!nearest && static_cast<unsigned>(column) < pixels.width - 1U &&
        static_cast<unsigned>(row) < pixels.height - 1U) [[likely]] {
        const std::uint8_t* first = pixels.rgba.data() + (stride * row) + (4 * static_cast<std::size_t>(column));
        return mix(first, first + stride, 0, 4);
    }
    const std::size_t left = 4 * static_cast<std::size_t>(wrapped(column, pixels.width, sampling.wraps[0]));
    const std::uint8_t* top = &pixels.rgba[stride * wrapped(row, pixels.height, sampling.wraps[1])];
    if (nearest) return read(top + left);
    const std::size_t right = 4 * static_cast<std::size_t>(wrapped(column + 1, pixels.width, sampling.wraps[0]));
    const std::uint8_t* bottom = &pixels.rgba[stride * wrapped(row + 1, pixels.height, sampling.wraps[1])];
    return mix(top, bottom, left, right);
}

}  // namespace

MipmappedTexture::MipmappedTexture(std::vector<Pixels> levels, bool is_srgb, bool weighs_alpha)
    : levels_(std::move(levels)), is_srgb_(is_srgb) {
    while (levels_.back().width > 1 || levels_.back().height > 1)
        levels_.push_back(next_level(levels_.back(), is_srgb, weighs_alpha));
}

int MipmappedTexture::level_for(float uv_area) const {
    const float texels = uv_area * static_cast<float>(levels_[0].width) * static_cast<float>(levels_[0].height);
    return texels >= 4 ? std::min(std::ilogb(texels) / 2, static_cast<int>(levels_.size()) - 1) : 0;
}

float MipmappedTexture::level_for(const std::array<float, 2>& across, const std::array<float, 2>& down,
                                  const Sampling& sampling) const {
    const auto width = static_cast<float>(levels_[0].width);
    const auto height = static_cast<float>(levels_[0].height);
    const Float4 steps = Float4{across[0], across[1], down[0], down[1]} * Float4{width, height, width, height};
    const Float4 squares = steps * steps;
    const float longest = std::max(squares[0] + squares[1], squares[2] + squares[3]);
    return sampling.has_mipmaps && longest > 1
               ? std::min(rough_log2(longest) / 2, static_cast<float>(levels_.size() - 1))
               : 0;
}

Texel MipmappedTexture::at(float u, float v, int level, const Sampling& sampling) const {
    const auto& rgb = is_srgb_ ? tables_->from_srgb : tables_->from_linear;
    return bilinear(levels_[level], u, v, sampling, sampling.nearest, [&](const std::uint8_t* rgba) {
        return Texel{rgb[rgba[0]], rgb[rgba[1]], rgb[rgba[2]], tables_->from_linear[rgba[3]]};
    });
}

Texel MipmappedTexture::trilinear(float u, float v, float level, const Sampling& sampling) const {
    // Squares stand in for linear light while texels are mixed.
    const Int4 is_squared = is_srgb_ ? Int4{-1, -1, -1, 0} : Int4{};
    const auto read = [&](const std::uint8_t* rgba) {
        const Texel texel = unpack_bytes(rgba);
        return texel * (is_squared ? texel : splat(255));
    };
    const auto upper = static_cast<std::size_t>(level + 0.05F);
    const float toward_lower = level - static_cast<float>(upper);
    Texel sum = bilinear(levels_[upper], u, v, sampling, sampling.nearest && level == 0, read);
    if (toward_lower > 0.05F) sum += (bilinear(levels_[upper + 1], u, v, sampling, false, read) - sum) * toward_lower;
    sum *= 1.0F / (255 * 255);
    return is_srgb_ ? (is_squared ? rough_linear(sqrt(sum)) : sum) : sum;
}

std::vector<Pixels> decode_levels(ByteView image) {
    if (file_kind(image) == FileKind::ktx2) return decode_ktx2_levels(image);
    std::vector<Pixels> levels;
    levels.push_back(decode_image(image));
    return levels;
}

}  // namespace shipshape
