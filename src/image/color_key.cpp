#include "image/color_key.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "image/srgb.h"

namespace shipshape {
namespace {

struct ColorSum {
    Vec3 sum = Vec3::Zero();
    double weight = 0;

    void add(const Vec3& weighted, double more) {
        sum += weighted;
        weight += more;
    }
};

}  // namespace

Chroma to_chroma(const Vec3& linear) {
    static const Mat3 to_cones{{0.4122214708, 0.5363325363, 0.0514459929},
                               {0.2119034982, 0.6806995451, 0.1073969566},
                               {0.0883024619, 0.2817188376, 0.6299787005}};
    static const Mat3 to_lab{{0.2104542553, 0.7936177850, -0.0040720468},
                             {1.9779984951, -2.4285922050, 0.4505937099},
                             {0.0259040371, 0.7827717662, -0.8086757660}};
    // A little grey keeps the noise in black from having a tint.
    const Vec3 cones = to_cones * (linear.array().max(0) + 0.002).matrix();
    const Vec3 lab = to_lab * cones.unaryExpr([](double cone) { return std::pow(cone, 1.0 / 3); });
    return {lab[0], lab.tail<2>() / lab[0]};
}

double key_match(const Chroma& color, const Chroma& key, double tolerance) {
    // Only lightness tells a grey from black and white.
    const double lightness_weight = 0.35 + std::max(1 - (key.tint.norm() / 0.1), 0.0);
    const double distance = std::hypot((color.tint - key.tint).norm() / (key.tint.norm() + 0.12),
                                       lightness_weight * std::log(color.lightness / key.lightness));
    const double t = std::clamp(2.5 - (2 * distance / tolerance), 0.0, 1.0);
    return t * t * (3 - (2 * t));
}

std::optional<Vec3> guess_team_color(std::span<const WeightedColor> colors) {
    constexpr int hues = 36;
    std::array<ColorSum, hues> by_hue;
    ColorSum grey;
    double all = 0;
    for (const auto& [linear, weight] : colors) {
        const auto [lightness, tint] = to_chroma(linear);
        const double hue_deg = std::fmod((std::atan2(tint.y(), tint.x()) / radians(1)) + 360, 360);
        const bool is_skin = hue_deg > 20 && hue_deg < 90 && tint.norm() < (hue_deg > 40 ? 0.24 : 0.17);
        all += weight;
        if (tint.norm() < 0.03 && lightness > 0.66 && lightness < 0.93) grey.add(weight * linear, weight);
        if (tint.norm() > 0.11 && lightness > 0.25 && !is_skin)
            by_hue.at(static_cast<int>(hue_deg * hues / 360) % hues).add(weight * linear, weight);
    }
    if (grey.weight > 0.04 * all) return Vec3(grey.sum / grey.weight);
    ColorSum best;
    for (int hue = 0; hue < hues; ++hue) {
        ColorSum near;
        for (const int step : {hues - 1, 0, 1})
            near.add(by_hue[(hue + step) % hues].sum, by_hue[(hue + step) % hues].weight);
        if (near.weight > best.weight) best = near;
    }
    return best.weight > 0.005 * all ? std::optional(Vec3(best.sum / best.weight)) : std::nullopt;
}

std::string hex_color(const Vec3& linear) {
    const auto byte = [&](int c) { return srgb_byte(static_cast<float>(linear[c]), light_tables()); };
    return fmt::format("#{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2));
}

}  // namespace shipshape
