#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/algebra.h"

namespace shipshape {

/// A colour in OKLab, with a and b divided by the lightness, so that shading changes the lightness alone.
struct Chroma {
    double lightness = 0;
    Eigen::Vector2d tint = Eigen::Vector2d::Zero();
};

Chroma to_chroma(const Vec3& linear);

/// From 1 for the key, in light and in shade, to 0 for what is well past the tolerance.
double key_match(const Chroma& color, const Chroma& key, double tolerance);

struct WeightedColor {
    Vec3 linear;
    double weight = 0;
};

/// Light grey, if there is enough of it; or else the commonest saturated colour that is not skin or leather.
std::optional<Vec3> guess_team_color(std::span<const WeightedColor> colors);

/// In sRGB, as `#c02020`.
std::string hex_color(const Vec3& linear);

}  // namespace shipshape
