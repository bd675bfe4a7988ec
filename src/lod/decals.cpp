#include "lod/decals.h"

#include "geometry/bvh.h"

namespace shipshape {
namespace {

// Lengths are shares of the model's size, and areas of its square.
constexpr double flush_share = 4e-6;
constexpr double least_face_area = 1e-6;
constexpr double least_decal_area = 4e-5;
constexpr std::size_t most_rays = 8000;

}  // namespace

std::optional<double> narrowest_layer_gap_m(const std::vector<Mesh>& meshes,
                                            const std::vector<MeshInstances>& instances, double size_m,
                                            double reach_m) {
    Surface surface;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const PosedInstance& rest = instances[mesh].shapes.front();
        if (instances[mesh].copies > 0) append_mesh(surface, meshes[mesh], rest.weights, *rest.joints, rest.frame);
    }
    const auto area_of = [&](const Triangle& t) {
        return (surface.points[t[1]] - surface.points[t[0]]).cross(surface.points[t[2]] - surface.points[t[0]]).norm() /
               (2 * size_m * size_m);
    };
    std::erase_if(surface.triangles, [&](const Triangle& triangle) { return !(area_of(triangle) > least_face_area); });
    if (surface.triangles.empty()) return std::nullopt;

    const Bvh bvh(surface);
    const std::size_t stride = 1 + (surface.triangles.size() / most_rays);
    std::vector<std::pair<double, double>> gaps;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); triangle += stride) {
        const Vec3 normal = surface.area_normal(triangle).normalized();
        const auto [a, b, c] = surface.corners(triangle);
        const double flush_m = flush_share * size_m;
        const auto hit = bvh.first_crossing(
            ((a + b + c) / 3) - (flush_m * normal), -normal, reach_m,
            [&](std::uint32_t other) { return surface.area_normal(other).normalized().dot(normal) > 0.9999; });
        if (hit)
            gaps.emplace_back(hit->distance + flush_m,
                              area_of(surface.triangles[triangle]) * static_cast<double>(stride));
    }
    std::ranges::sort(gaps);
    double area = 0;
    for (const auto& [gap_m, own] : gaps) {
        area += own;
        if (area > least_decal_area) return gap_m;
    }
    return std::nullopt;
}

}  // namespace shipshape
