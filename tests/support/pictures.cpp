#include "support/pictures.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

namespace shipshape::test {
namespace {

int to_byte(double value) {
    return static_cast<int>(std::lround(std::clamp(value, 0.0, 255.0)));
}

/// The standard fixes this generator's output, so the pictures are the same everywhere.
std::mt19937 fixed_random() {
    return std::mt19937(1);
}

}  // namespace

Pixels paint(int width, int height, const std::function<Rgba(int x, int y)>& color_at) {
    Pixels pixels{width, height, {}};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const int channel : color_at(x, y)) pixels.rgba.push_back(static_cast<std::uint8_t>(channel));
        }
    }
    return pixels;
}

Rgba texel_at(const Pixels& pixels, int x, int y) {
    const std::size_t at = ((static_cast<std::size_t>(y) * pixels.width) + x) * 4;
    return {pixels.rgba.at(at), pixels.rgba.at(at + 1), pixels.rgba.at(at + 2), pixels.rgba.at(at + 3)};
}

Pixels photo_picture(int width, int height) {
    std::mt19937 random = fixed_random();
    return paint(width, height, [&](int x, int y) {
        const double light = 120 + (40 * std::sin(x * 0.11) * std::cos(y * 0.13)) + static_cast<double>(random() % 7);
        return Rgba{to_byte(light + (40 * std::sin(x * 0.03))), to_byte(light),
                    to_byte(light - (40 * std::cos(y * 0.03))), 255};
    });
}

Pixels noise_picture(int width, int height) {
    std::mt19937 random = fixed_random();
    const auto next = [&] { return static_cast<int>(random() % 256); };
    return paint(width, height, [&](int /*x*/, int /*y*/) { return Rgba{next(), next(), next(), next()}; });
}

Pixels normal_picture(int width, int height) {
    return paint(width, height, [](int x, int y) {
        const double dx = std::sin((x * 0.4) + (y * 0.1));
        const double dy = std::cos((y * 0.35) - (x * 0.1));
        const double scale = 127.5 / std::hypot(dx, dy, 1.0);
        return Rgba{to_byte(127.5 + (dx * scale)), to_byte(127.5 + (dy * scale)), to_byte(127.5 + scale), 255};
    });
}

Rgba palette_color(int cell) {
    return {(23 + (cell * 97)) % 256, (201 + (cell * 57)) % 256, (90 + (cell * 151)) % 256, 255};
}

Pixels palette_picture(int width, int height, int columns, int rows) {
    return paint(width, height,
                 [&](int x, int y) { return palette_color((y * rows / height * columns) + (x * columns / width)); });
}

double psnr_db(const Pixels& a, const Pixels& b) {
    if (a.width != b.width || a.height != b.height) throw std::invalid_argument("the pictures differ in size");
    double squares = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) {
        if (i % 4 != 3) squares += std::pow(a.rgba[i] - b.rgba[i], 2);
    }
    return 10 * std::log10(255.0 * 255 * 3 * a.width * a.height / squares);
}

int color_distance(const Rgba& a, const Rgba& b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

}  // namespace shipshape::test
