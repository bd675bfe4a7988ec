#include "segment/sweep.h"

#include <algorithm>
#include <cmath>

#include "geometry/bvh.h"

namespace shipshape {
namespace {

/// A chord of this arc strays 0.1% of the radius from it.
constexpr double step_deg = 5;

/// The sine of the least angle at which a path meets a face.
constexpr double grazing = 0.2;

}  // namespace

Surface within_sweep(const Surface& all, std::span<const Vec3> points, const Line& axis) {
    Eigen::AlignedBox2d ring;
    for (const Vec3& point : points) ring.extend(Eigen::Vector2d(axis.along(point), axis.across(point)));
    Surface near;
    for (std::size_t i = 0; i < all.triangles.size(); ++i) {
        const auto [a, b, c] = all.corners(i);
        const auto [low, high] = std::minmax({axis.along(a), axis.along(b), axis.along(c)});
        if (high < ring.min().x() || low > ring.max().x()) continue;
        if (std::max({axis.across(a), axis.across(b), axis.across(c)}) < ring.min().y()) continue;
        if (nearest_on_triangle(Vec3::Zero(), axis.outward(a), axis.outward(b), axis.outward(c)).norm() >
            ring.max().y())
            continue;
        append_triangle(near, {a, b, c});
    }
    return near;
}

std::optional<Collision> first_collision(std::span<const Vec3> points, const Surface& obstacles, const Line& axis,
                                         double limit_deg) {
    const Surface near = within_sweep(obstacles, points, axis);
    if (near.triangles.empty()) return std::nullopt;
    const Bvh index(near);
    const int steps = static_cast<int>(std::ceil(std::min(std::abs(limit_deg), 360.0) / step_deg));
    const double each_deg = std::clamp(limit_deg, -360.0, 360.0) / std::max(steps, 1);
    std::optional<Collision> first;
    for (int step = 0; step < steps && !first; ++step) {
        const Affine before = axis.turn(step * each_deg);
        const Affine after = axis.turn((step + 1) * each_deg);
        for (const Vec3& point : points) {
            const Vec3 from = before * point;
            const Vec3 chord = after * point - from;
            if (chord.norm() == 0) continue;
            for (const SurfaceHit& hit : index.crossings(from, chord.normalized(), chord.norm())) {
                if (std::abs(near.area_normal(hit.triangle).normalized().dot(chord.normalized())) < grazing) continue;
                const double angle = (step + std::min(hit.distance / chord.norm(), 1.0)) * each_deg;
                if (!first || std::abs(angle) < std::abs(first->angle_deg))
                    first = {angle, from + hit.distance * chord.normalized()};
            }
        }
    }
    return first;
}

}  // namespace shipshape
