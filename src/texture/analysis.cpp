#include "texture/analysis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/lanes.h"

namespace shipshape {
namespace {

constexpr std::size_t tiny_texels = 1024;         ///< 32 x 32, or 256 x 4.
constexpr std::size_t pixel_art_texels = 65'536;  ///< 256 x 256.
constexpr std::size_t texels_per_detail = 50;     ///< Leaves room for a logo or a face among the cells.
constexpr int hard_edge_steps = 8;
constexpr std::size_t shortest_wall_divisor = 8;  ///< A wall runs along at least this part of the picture.

int largest_difference(const std::uint8_t* a, const std::uint8_t* b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

/// `edges[i]` counts the hard edges just before texel `i`, on a line `length` texels long.
std::vector<double> walls_from(const std::vector<std::size_t>& edges, std::size_t length) {
    std::vector<double> walls;
    for (std::size_t i = 1; i < edges.size(); ++i) {
        if (edges[i] * shortest_wall_divisor < length) continue;
        walls.push_back(static_cast<double>(i) / static_cast<double>(edges.size()));
    }
    return walls;
}

/// The squared error, summed over three channels, of one hue for the square at `corner`. Negative for a flat one.
double square_error(const std::uint8_t* corner, std::size_t stride, std::size_t block) {
    std::array<int, 3> sums{};
    int squares = 0;
    bool flat = true;
    for (std::size_t y = 0; y < block; ++y) {
        for (std::size_t x = 0; x < block; ++x) {
            const std::uint8_t* texel = corner + (y * stride) + (x * 4);
            for (std::size_t c = 0; c < 3; ++c) {
                const int thrice_chroma = (3 * texel[c]) - texel[0] - texel[1] - texel[2];
                sums[c] += thrice_chroma;
                squares += thrice_chroma * thrice_chroma;
                flat = flat && texel[c] == corner[c];
            }
        }
    }
    if (flat) return -1;
    const int shared = (sums[0] * sums[0]) + (sums[1] * sums[1]) + (sums[2] * sums[2]);
    return (squares - (shared / static_cast<double>(block * block))) / 9;
}

}  // namespace

bool is_palette(const Pixels& pixels, bool nearest) {
    const std::size_t texels = pixels.rgba.size() / 4;
    if (texels <= (nearest ? pixel_art_texels : tiny_texels)) return true;

    // Flat cells and straight gradients make each texel, but for dither, like the one beside it or the one above.
    const std::size_t stride = static_cast<std::size_t>(pixels.width) * 4;
    std::size_t details = 0;
    for (std::size_t at = stride; at < pixels.rgba.size(); at += 4) {
        const auto texel = load<std::uint32_t>(pixels.rgba, at);
        if (texel == load<std::uint32_t>(pixels.rgba, at - 4)) continue;
        if (texel == load<std::uint32_t>(pixels.rgba, at - stride)) continue;
        if (++details * texels_per_detail > texels) return false;
    }
    return true;
}

CellWalls find_cell_walls(const Pixels& pixels) {
    const auto width = static_cast<std::size_t>(pixels.width);
    const auto height = static_cast<std::size_t>(pixels.height);
    std::vector<std::size_t> before_column(width);
    std::vector<std::size_t> before_row(height);
    const auto is_edge = [&](std::size_t a, std::size_t b) {
        return load<std::uint32_t>(pixels.rgba, a * 4) != load<std::uint32_t>(pixels.rgba, b * 4) &&
               largest_difference(&pixels.rgba[a * 4], &pixels.rgba[b * 4]) > hard_edge_steps;
    };
    for (std::size_t y = 0, texel = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x, ++texel) {
            if (x > 0 && is_edge(texel, texel - 1)) ++before_column[x];
            if (y > 0 && is_edge(texel, texel - width)) ++before_row[y];
        }
    }
    return {walls_from(before_column, height), walls_from(before_row, width)};
}

double shared_chroma_error(const Pixels& pixels, int block) {
    const auto width = static_cast<std::size_t>(pixels.width);
    const auto height = static_cast<std::size_t>(pixels.height);
    const auto side = static_cast<std::size_t>(block);
    // Some thousands of squares settle the mean. An odd step keeps clear of the period of a tiled pattern.
    const std::size_t step = side * ((std::min(width, height) / side / 128) | 1U);
    double total = 0;
    std::size_t samples = 0;
    for (std::size_t y = 0; y + side <= height; y += step) {
        for (std::size_t x = 0; x + side <= width; x += step) {
            const double error = square_error(&pixels.rgba[((y * width) + x) * 4], width * 4, side);
            if (error < 0) continue;
            total += error;
            samples += side * side * 3;
        }
    }
    return samples == 0 ? 0 : std::sqrt(total / static_cast<double>(samples));
}

Pixels simulate_etc1s(const Pixels& pixels) {
    // The small and the large step of each of ETC1's tables.
    constexpr std::array<std::array<float, 2>, 8> tables{
        {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
    Pixels result = pixels;
    const auto width = static_cast<std::size_t>(pixels.width);
    for (std::size_t top = 0; top + 4 <= static_cast<std::size_t>(pixels.height); top += 4) {
        for (std::size_t left = 0; left + 4 <= width; left += 4) {
            const auto texel_at = [&](std::size_t i) {
                return &result.rgba[4 * (((top + (i / 4)) * width) + left + (i % 4))];
            };
            std::array<Float4, 16> texels{};
            Float4 mean{};
            for (std::size_t i = 0; i < 16; ++i) mean += (texels[i] = unpack_bytes(texel_at(i))) / 16;
            mean = __builtin_convertvector(__builtin_convertvector((mean * (31.0F / 255)) + 0.5F, Int4), Float4) *
                   (255.0F / 31);
            float widest = 0;
            for (const Float4 texel : texels) widest = std::max(widest, std::abs(dot(texel - mean, splat(1.0F / 3))));
            const auto [small, large] =
                std::ranges::min(tables, {}, [&](const auto& table) { return std::abs(table[1] - (0.9F * widest)); });
            for (std::size_t i = 0; i < 16; ++i) {
                const float lighter = dot(texels[i] - mean, splat(1.0F / 3));
                Float4 held = min(
                    max(mean + std::copysign(2 * std::abs(lighter) > small + large ? large : small, lighter), Float4{}),
                    splat(255));
                held[3] = texels[i][3];
                pack_bytes(held, texel_at(i));
            }
        }
    }
    return result;
}

double share_changed(const Pixels& a, const Pixels& b, int steps) {
    std::size_t changed = 0;
    for (std::size_t at = 0; at < a.rgba.size(); at += 4) {
        if (largest_difference(&a.rgba[at], &b.rgba[at]) > steps) ++changed;
    }
    return static_cast<double>(changed) * 4 / static_cast<double>(a.rgba.size());
}

}  // namespace shipshape
