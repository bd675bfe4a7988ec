#pragma once

#include "render/picture.h"

namespace shipshape {

/// A place in a picture where another differs much.
struct Hotspot {
    int x = 0;
    int y = 0;
    float error = 0;
};

struct PictureDifference {
    double squared_error = 0;  ///< In eight-bit steps, summed over three channels
    std::size_t pixels = 0;    ///< and over those that either picture covers.
    float worst_patch = 0;     ///< From 0 to 1.
    std::vector<Hotspot> hotspots;

    /// Of the first two.
    PictureDifference& operator+=(const PictureDifference& other) {
        squared_error += other.squared_error;
        pixels += other.pixels;
        return *this;
    }

    /// As a share of the full range, squared.
    [[nodiscard]] double mean_squared_error() const {
        return pixels == 0 ? 0 : squared_error / (3.0 * 255 * 255 * static_cast<double>(pixels));
    }
};

/// A patch's error is the mean colour difference of its 4 x 4 pixels. Pixels of patches beyond `patch_limit` are the
/// hotspots, one for each neighbourhood. Without a limit, patches are not looked at.
PictureDifference compare(const Picture& source, const Picture& copy, std::optional<float> patch_limit = std::nullopt);

/// The two pictures, and a heat map of their difference, side by side.
Pixels draw_difference(const Picture& source, const Picture& copy);

}  // namespace shipshape
