#include "texture/resample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "image/srgb.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr std::size_t rows_a_job = 64;

/// The weight of a texel with no alpha. Where all are invisible their colours still average, rather than turn black.
constexpr float unseen_weight = 1.0F / 4096;

struct Tap {
    std::size_t index = 0;
    float weight = 0;
};

/// What each texel of a line is made from.
struct Line {
    std::vector<Tap> taps;
    std::vector<std::size_t> starts{0};

    [[nodiscard]] std::span<const Tap> of(std::size_t texel) const {
        return std::span(taps).subspan(starts[texel], starts[texel + 1] - starts[texel]);
    }
};

double catmull_rom(double distance) {
    const double x = std::abs(distance);
    if (x < 1) return (((1.5 * x) - 2.5) * x * x) + 1;
    return x < 2 ? (((((-0.5 * x) + 2.5) * x) - 4) * x) + 2 : 0;
}

void add_cubic_taps(std::vector<Tap>& taps, int texel, int from, int to, bool repeats) {
    const double ratio = static_cast<double>(from) / to;
    const double centre = ((texel + 0.5) * ratio) - 0.5;
    const double width = std::max(ratio, 1.0);
    for (int i = static_cast<int>(std::ceil(centre - (2 * width))); i < centre + (2 * width); ++i) {
        const int index = repeats ? ((i % from) + from) % from : std::clamp(i, 0, from - 1);
        taps.push_back({static_cast<std::size_t>(index), static_cast<float>(catmull_rom((i - centre) / width))});
    }
}

void add_area_taps(std::vector<Tap>& taps, int texel, int from, int to, std::span<const double> walls) {
    double begin = static_cast<double>(texel) * from / to;
    double end = (texel + 1.0) * from / to;

    const auto next_wall = std::ranges::upper_bound(walls, (texel + 0.5) / to);
    const double cell_begin = next_wall == walls.begin() ? 0 : *(next_wall - 1);
    const double cell_end = next_wall == walls.end() ? 1 : *next_wall;
    const double inside_begin = std::max(begin, std::ceil((cell_begin * from) - 0.5));
    const double inside_end = std::min(end, std::ceil((cell_end * from) - 0.5));
    if ((cell_end - cell_begin) * to > 0.999 && inside_begin < inside_end) {
        begin = inside_begin;
        end = inside_end;
    }
    for (int i = static_cast<int>(begin); i < end; ++i) {
        const double covered = std::min(end, i + 1.0) - std::max(begin, static_cast<double>(i));
        taps.push_back({static_cast<std::size_t>(i), static_cast<float>(covered)});
    }
}

Line plan_line(int from, int to, const Filter& filter, std::span<const double> walls) {
    const bool cubic = filter.kernel == Kernel::sharp && from != to && from < 2 * to;
    Line line;
    for (int texel = 0; texel < to; ++texel) {
        if (filter.use.nearest && to > from) {
            line.taps.push_back({static_cast<std::size_t>((texel + 0.5) * from / to), 1});
        } else if (cubic) {
            add_cubic_taps(line.taps, texel, from, to, filter.use.repeats);
        } else {
            add_area_taps(line.taps, texel, from, to, walls);
        }
        const std::span added = std::span(line.taps).subspan(line.starts.back());
        float total = 0;
        for (const Tap& tap : added) total += tap.weight;
        for (Tap& tap : added) tap.weight /= total;
        line.starts.push_back(line.taps.size());
    }
    return line;
}

bool is_coverage(AlphaUse alpha) {
    return alpha == AlphaUse::cutout || alpha == AlphaUse::blend;
}

void add_row(std::span<Texel> sums, const std::uint8_t* row, float weight, const ImageUse& use) {
    const auto& linear = light_tables().from_linear;
    const auto& rgb = use.role == TextureRole::color ? light_tables().from_srgb : linear;
    const bool weighted = is_coverage(use.alpha);
    for (Texel& sum : sums) {
        const float alpha = linear[row[3]];
        const Texel texel{rgb[row[0]], rgb[row[1]], rgb[row[2]], weighted ? 1 : alpha};
        sum += texel * (weighted ? weight * (alpha + unseen_weight) : weight);
        row += 4;
    }
}

Texel to_unit_normal(Texel texel) {
    const Texel vector = (texel * 2) - 1;
    const float length = std::sqrt((vector[0] * vector[0]) + (vector[1] * vector[1]) + (vector[2] * vector[2]));
    // Opposed normals leave only rounding error, which points nowhere.
    Texel unit = length < 0.02F ? Texel{0.5F, 0.5F, 1, 0} : (vector * (0.5F / length)) + 0.5F;
    unit[3] = texel[3];
    return unit;
}

void store(Texel texel, const ImageUse& use, const LightTables& table, std::uint8_t* out) {
    if (is_coverage(use.alpha)) {
        const float weight = std::max(texel[3], unseen_weight / 2);
        texel /= weight;
        texel[3] = weight - unseen_weight;
    }
    if (use.role == TextureRole::normal) texel = to_unit_normal(texel);
    texel = texel > 0 ? texel : Texel{};
    texel = texel < 1 ? texel : Texel{1, 1, 1, 1};
    const bool srgb = use.role == TextureRole::color;
    const float top = srgb ? linear_steps : 255;
    const Texel rounded = (texel * Texel{top, top, top, 255}) + 0.5F;
    for (int c = 0; c < 3; ++c) {
        const int step = static_cast<int>(rounded[c]);
        out[c] = srgb ? table.to_srgb[step] : static_cast<std::uint8_t>(step);
    }
    out[3] = static_cast<std::uint8_t>(rounded[3]);
}

}  // namespace

Extent halved(Extent extent) {
    return {std::max(extent.width / 2, 1), std::max(extent.height / 2, 1)};
}

Pixels resample(const Pixels& source, Extent extent, const Filter& filter) {
    const Line across = plan_line(source.width, extent.width, filter, filter.walls.across);
    const Line down = plan_line(source.height, extent.height, filter, filter.walls.down);
    const auto source_width = static_cast<std::size_t>(source.width);
    const auto width = static_cast<std::size_t>(extent.width);
    const auto height = static_cast<std::size_t>(extent.height);
    Pixels result = blank_pixels(extent.width, extent.height);

    // Down first, then across, so that only one row is ever held as floats.
    parallel_for((height + rows_a_job - 1) / rows_a_job, [&](std::size_t job) {
        const ImageUse use = filter.use;
        const LightTables& table = light_tables();
        std::vector<Texel> row(source_width);
        for (std::size_t y = job * rows_a_job; y < std::min((job + 1) * rows_a_job, height); ++y) {
            std::ranges::fill(row, Texel{});
            for (const Tap& tap : down.of(y)) add_row(row, &source.rgba[tap.index * source_width * 4], tap.weight, use);
            std::uint8_t* out = &result.rgba[y * width * 4];
            for (std::size_t x = 0; x < width; ++x) {
                Texel sum{};
                for (const Tap& tap : across.of(x)) sum += row[tap.index] * tap.weight;
                store(sum, use, table, out + (x * 4));
            }
        }
    });
    return result;
}

}  // namespace shipshape
