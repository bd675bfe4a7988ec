#include "render/raster.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace shipshape {
namespace {

/// Twice the area of a triangle on the screen, with a sign.
double turn(const Vec3& a, const Vec3& b, double x, double y) {
    return ((b.x() - a.x()) * (y - a.y())) - ((b.y() - a.y()) * (x - a.x()));
}

/// The pixels whose centres are between two coordinates.
std::pair<int, int> pixels_between(double low, double high, int count) {
    return {static_cast<int>(std::clamp<double>(std::ceil(low - 0.5), 0, count)),
            static_cast<int>(std::clamp<double>(std::floor(high + 0.5), 0, count))};
}

}  // namespace

std::vector<std::uint32_t> rasterise(const Surface& surface, const RasterTarget& view) {
    const auto width = static_cast<std::size_t>(view.width);
    std::vector<std::uint32_t> nearest(width * view.height, no_triangle);
    std::vector<double> depths(nearest.size(), std::numeric_limits<double>::infinity());
    for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        std::array<Vec3, 3> corners = surface.corners(triangle);
        for (Vec3& corner : corners) corner = view.to_screen * corner;
        const auto& [a, b, c] = corners;
        const double area = turn(a, b, c.x(), c.y());
        if (!std::isnormal(area)) continue;
        const Box box = Box(a).extend(b).extend(c);
        const auto [left, right] = pixels_between(box.min().x(), box.max().x(), view.width);
        const auto [top, bottom] = pixels_between(box.min().y(), box.max().y(), view.height);
        for (int y = top; y < bottom; ++y) {
            for (int x = left; x < right; ++x) {
                const Vec3 weights =
                    Vec3(turn(b, c, x + 0.5, y + 0.5), turn(c, a, x + 0.5, y + 0.5), turn(a, b, x + 0.5, y + 0.5)) /
                    area;
                const double depth = weights.dot(Vec3(a.z(), b.z(), c.z()));
                const std::size_t pixel = (y * width) + x;
                if (weights.minCoeff() < -1e-9 || depth >= depths[pixel]) continue;
                depths[pixel] = depth;
                nearest[pixel] = triangle;
            }
        }
    }
    return nearest;
}

}  // namespace shipshape
