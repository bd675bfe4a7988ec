#include "sprite/portrait.h"

#include <algorithm>
#include <cmath>

#include "render/raster.h"
#include "render/renderer.h"

namespace shipshape {
namespace {

constexpr int portrait_side = 256;
constexpr double margin = 1.08;

/// The square about `middle`, whose right and down are in metres along `axes`.
Pixels draw_square(const RenderScene& scene, const PosedVertices& posed, const Mat3& axes, const Vec3& middle,
                   double side_m, int side) {
    const OrthoCamera camera{axes, side / side_m};
    const auto edge = [&](double at_m) {
        return static_cast<int>(std::clamp(std::round(at_m * camera.pixels_per_m), -1e9, 1e9)) - (side / 2);
    };
    return render(scene, posed, camera, {edge(middle.x()), edge(middle.y()), side, side}).pixels;
}

}  // namespace

Pixels draw_whole(const RenderScene& scene, const PosedVertices& posed, int side) {
    const Mat3 axes = camera_axes(-35, 25);
    const Box bounds = screen_bounds(posed, {axes});
    return draw_square(scene, posed, axes, bounds.center(),
                       margin * std::max(bounds.sizes().head<2>().maxCoeff(), 1e-9), side);
}

Pixels draw_portrait(const RenderScene& scene, const PosedVertices& posed, bool is_creature) {
    // Weapons, wings and tails stick out, and have few of the vertices.
    Box trunk;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<float> values;
        values.reserve(posed.offsets.size());
        for (const Eigen::Vector3f& offset : posed.offsets) values.push_back(offset[axis]);
        std::ranges::sort(values);
        const std::size_t outliers = values.size() / (axis == 1 ? 200 : 10);
        trunk.min()[axis] = values[outliers];
        trunk.max()[axis] = values[values.size() - 1 - outliers];
    }
    const Vec3 size = trunk.sizes();
    const bool is_upright = is_creature && size.y() > 1.6 * size.z() && size.y() > 0.8 * size.x();
    if (!is_upright) return draw_whole(scene, posed, portrait_side);

    Vec3 head = Vec3::Zero();
    double count = 0;
    for (const Eigen::Vector3f& offset : posed.offsets) {
        if (offset.y() < trunk.max().y() - (0.25 * size.y())) continue;
        head += offset.cast<double>();
        ++count;
    }
    const double side_m = 0.68 * size.y();
    const Vec3 middle(head.x() / count, trunk.max().y() - (0.36 * side_m), head.z() / count);
    const Mat3 axes = camera_axes(-25, 8);
    return draw_square(scene, posed, axes, axes * (posed.centre + middle), side_m, portrait_side);
}

}  // namespace shipshape
