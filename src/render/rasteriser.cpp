#include "render/rasteriser.h"

namespace shipshape {

Mat3 camera_axes(double yaw_deg, double pitch_deg) {
    const Mat3 camera =
        (Eigen::AngleAxisd(radians(yaw_deg), Vec3::UnitY()) * Eigen::AngleAxisd(radians(-pitch_deg), Vec3::UnitX()))
            .toRotationMatrix();
    return Vec3(1, -1, -1).asDiagonal() * camera.transpose();
}

Box screen_bounds(const PosedVertices& posed, const OrthoCamera& camera) {
    const Eigen::Matrix3f axes = camera.axes.cast<float>();
    Eigen::AlignedBox3f bounds;
    for (const Eigen::Vector3f& offset : posed.offsets) bounds.extend((axes * offset).eval());
    const Vec3 centre = camera.axes * posed.centre;
    return {(bounds.min().cast<double>() + centre) * camera.pixels_per_m,
            (bounds.max().cast<double>() + centre) * camera.pixels_per_m};
}

std::vector<ScreenVertex> project(const PosedVertices& posed, const OrthoCamera& camera, const PixelRect& window,
                                  int samples_across) {
    const Vec3 per_pixel(samples_across * subsample_grid, samples_across * subsample_grid, 1);
    const Mat3 linear = per_pixel.asDiagonal() * camera.axes * camera.pixels_per_m;
    Vec3 centre = (camera.axes * posed.centre * camera.pixels_per_m) - Vec3(window.left, window.top, 0);
    centre = centre.cwiseProduct(per_pixel).array() - (subsample_grid / 2.0) + 0.5;
    const std::array columns{to_lanes(Vec3(linear.col(0))), to_lanes(Vec3(linear.col(1))),
                             to_lanes(Vec3(linear.col(2)))};
    const Float4 origin = to_lanes(Vec3(centre.x(), centre.y(), 0));
    std::vector<ScreenVertex> vertices;
    vertices.reserve(posed.offsets.size());
    for (const Eigen::Vector3f& offset : posed.offsets) {
        const Float4 at = (columns[0] * offset.x()) + (columns[1] * offset.y()) + (columns[2] * offset.z()) + origin;
        const Float4 within = min(max(at, splat(-0x1p29F)), splat(0x1p29F));
        vertices.push_back({static_cast<std::int32_t>(std::floor(within[0])),
                            static_cast<std::int32_t>(std::floor(within[1])), at[2]});
    }
    return vertices;
}

}  // namespace shipshape
