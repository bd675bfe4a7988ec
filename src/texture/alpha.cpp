#include "texture/alpha.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "texture/resample.h"

namespace shipshape {
namespace {

constexpr double close_enough = 0.02;      ///< Of the covered area.
constexpr double worth_dither = 0.15;      ///< Likewise.
constexpr std::size_t cutoff_margin = 16;  ///< Left empty on each side of the cut-off, for a codec's error.

/// Entry `a` counts the texels whose alpha is at least `a`.
using Passing = std::array<double, 257>;

Passing count_passing(const Pixels& pixels) {
    std::array<std::size_t, 256> counts{};
    for (std::size_t at = 3; at < pixels.rgba.size(); at += 4) ++counts[pixels.rgba[at]];
    Passing passing{};
    for (std::size_t alpha = 256; alpha-- > 0;)
        passing[alpha] = passing[alpha + 1] + static_cast<double>(counts[alpha]);
    return passing;
}

/// The least alpha that passes; 256 when none does.
std::size_t least_passing(double cutoff) {
    return static_cast<std::size_t>(std::clamp(std::ceil((cutoff * 255) - 1e-6), 0.0, 256.0));
}

/// Copies into `texel` the colour of the most visible of its eight neighbours, if any is visible.
bool take_neighbor_color(Pixels& pixels, int x, int y, std::uint8_t* texel) {
    const std::uint8_t* best = texel;
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, pixels.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, pixels.width - 1); ++column) {
            const std::uint8_t* other = &pixels.rgba[((static_cast<std::size_t>(row) * pixels.width) + column) * 4];
            if (other[3] > best[3]) best = other;
        }
    }
    if (best == texel) return false;
    std::copy_n(best, 3, texel);
    return true;
}

/// Moves `threshold` to `goal`, and the extremes to 0 and 255. Filtering crowds alpha into a narrow band, where a
/// codec's error would decide what passes.
void bend_alpha(Pixels& pixels, const Passing& passing, std::size_t threshold, std::size_t goal) {
    std::size_t lowest = 0;
    std::size_t highest = 255;
    while (passing[lowest + 1] == passing[0]) ++lowest;
    while (passing[highest] == 0) --highest;
    const std::size_t margin = std::min({cutoff_margin, goal, 255 - goal});
    const std::size_t below = goal - margin;
    const std::size_t above = goal + margin;
    std::array<std::uint8_t, 256> bent{};
    for (std::size_t alpha = lowest; alpha <= highest; ++alpha) {
        const std::size_t value = alpha < threshold
                                      ? (alpha - lowest) * below / (threshold - lowest)
                                      : above + ((alpha - threshold + 1) * (255 - above) / (highest - threshold + 1));
        bent[alpha] = static_cast<std::uint8_t>(value);
    }
    for (std::size_t at = 3; at < pixels.rgba.size(); at += 4) pixels.rgba[at] = bent[pixels.rgba[at]];
}

/// A fine, regular pattern filters to one alpha, so that all of it passes or none. This lets `share` of the texels
/// with that alpha pass, spread evenly by the golden ratio.
void dither_alpha(Pixels& pixels, std::size_t tied, double share) {
    double phase = 0.5;
    for (std::size_t at = 3; at < pixels.rgba.size(); at += 4) {
        bool passes = pixels.rgba[at] > tied;
        if (pixels.rgba[at] == tied) {
            passes = phase < share;
            phase = std::fmod(phase + std::numbers::phi, 1.0);
        }
        pixels.rgba[at] = passes ? 255 : 0;
    }
}

}  // namespace

void make_opaque(Pixels& pixels) {
    for (std::size_t at = 3; at < pixels.rgba.size(); at += 4) pixels.rgba[at] = 255;
}

void spread_visible_color(Pixels& pixels, const ImageUse& use) {
    if (pixels.rgba.size() == 4 || coverage(pixels, 1.0 / 255) == 1) return;
    // What has no visible neighbour takes its colour from the next smaller level, where more does.
    Pixels coarse = resample(pixels, halved(extent_of(pixels)), {use, Kernel::area});
    spread_visible_color(coarse, use);
    std::uint8_t* texel = pixels.rgba.data();
    for (int y = 0; y < pixels.height; ++y) {
        const auto coarse_row = static_cast<std::size_t>(std::min(y / 2, coarse.height - 1)) * coarse.width;
        for (int x = 0; x < pixels.width; ++x, texel += 4) {
            if (texel[3] != 0 || take_neighbor_color(pixels, x, y, texel)) continue;
            std::copy_n(&coarse.rgba[(coarse_row + std::min(x / 2, coarse.width - 1)) * 4], 3, texel);
        }
    }
}

double coverage(const Pixels& pixels, double cutoff) {
    const Passing passing = count_passing(pixels);
    return passing[least_passing(cutoff)] / passing[0];
}

double outline_share(const Pixels& pixels, double cutoff) {
    const std::size_t least = least_passing(cutoff);
    const std::size_t stride = static_cast<std::size_t>(pixels.width) * 4;
    std::size_t count = 0;
    for (std::size_t at = stride + 3; at < pixels.rgba.size(); at += 4) {
        const bool passes = pixels.rgba[at] >= least;
        if (passes != (pixels.rgba[at - 4] >= least) || passes != (pixels.rgba[at - stride] >= least)) ++count;
    }
    return static_cast<double>(count) * 4 / static_cast<double>(pixels.rgba.size());
}

void restore_coverage(Pixels& pixels, double cutoff, double share) {
    const std::size_t goal = least_passing(cutoff);
    if (goal == 0 || goal == 256) return;
    const Passing passing = count_passing(pixels);
    const double wanted = share * passing[0];
    const auto miss = [&](std::size_t threshold) { return std::abs(passing[threshold] - wanted); };
    const auto tolerance = [&](double part) { return std::max(part * std::min(wanted, passing[0] - wanted), 0.5); };
    if (miss(goal) <= tolerance(close_enough)) {
        bend_alpha(pixels, passing, goal, goal);
        return;
    }

    // Of equally good thresholds take the middle one, which a codec's noise is least likely to cross.
    std::size_t first = 1;
    std::size_t last = 1;
    for (std::size_t threshold = 2; threshold < 256; ++threshold) {
        if (miss(threshold) < miss(first)) first = threshold;
        if (passing[threshold] == passing[first]) last = threshold;
    }
    if (miss(first) <= std::max(tolerance(worth_dither), 2.0)) {
        bend_alpha(pixels, passing, (first + last) / 2, goal);
        return;
    }
    std::size_t tied = 255;
    while (passing[tied] < wanted) --tied;
    dither_alpha(pixels, tied, (wanted - passing[tied + 1]) / (passing[tied] - passing[tied + 1]));
}

}  // namespace shipshape
