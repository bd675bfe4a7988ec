#pragma once

#include <array>
#include <cmath>

#include "base/algebra.h"

namespace shipshape {

/// How some triangles' area lies in space, up to its second moments. Moments add up.
struct AreaMoments {
    double area = 0;
    Vec3 sum = Vec3::Zero();
    Mat3 squares = Mat3::Zero();

    void add(const std::array<Vec3, 3>& corners) {
        const auto& [a, b, c] = corners;
        const double weight = (b - a).cross(c - a).norm() / 2;
        const Vec3 all = a + b + c;
        area += weight;
        sum += weight / 3 * all;
        squares += weight / 12 * (a * a.transpose() + b * b.transpose() + c * c.transpose() + all * all.transpose());
    }

    AreaMoments& operator+=(const AreaMoments& more) {
        area += more.area;
        sum += more.sum;
        squares += more.squares;
        return *this;
    }

    // These need some area.
    [[nodiscard]] Vec3 center() const { return sum / area; }
    [[nodiscard]] Mat3 covariance() const { return squares / area - center() * center().transpose(); }
    [[nodiscard]] double rms_radius() const { return std::sqrt(std::max(covariance().trace(), 0.0)); }
};

}  // namespace shipshape
