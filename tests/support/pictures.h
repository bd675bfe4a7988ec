#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "image/image.h"

// Pictures made in code, and measures of them.
namespace shipshape::test {

/// Each from 0 to 255.
using Rgba = std::array<int, 4>;

Pixels paint(int width, int height, const std::function<Rgba(int x, int y)>& color_at);
Rgba texel_at(const Pixels& pixels, int x, int y);

/// Opaque, with hues that change slowly and some grain in its brightness, as a photograph has.
Pixels photo_picture(int width, int height);

/// Four unrelated channels of noise.
Pixels noise_picture(int width, int height);

/// A tangent-space normal map of steep bumps.
Pixels normal_picture(int width, int height);

/// A grid of flat, opaque, unlike colours: cell `i`, counted along the rows, has `palette_color(i)`.
Pixels palette_picture(int width, int height, int columns, int rows);
Rgba palette_color(int cell);

/// Over red, green and blue, between pictures of one size. Infinite when they are equal.
double psnr_db(const Pixels& a, const Pixels& b);

/// The largest difference in any of the four channels.
int color_distance(const Rgba& a, const Rgba& b);

}  // namespace shipshape::test
