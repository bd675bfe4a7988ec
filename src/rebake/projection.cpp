#include "rebake/projection.h"

#include "geometry/weld.h"
#include "lod/combined_mesh.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// A surface within this share of the reach is the LOD's own, whatever else is near.
constexpr double near_share = 0.01;

/// Where a line meets a triangle's plane. Some are negative if that is outside it, or nowhere.
Float4 weights_along(const Surface& surface, std::uint32_t triangle, const Vec3& point, const Vec3& direction) {
    const auto [a, b, c] = surface.corners(triangle);
    const Vec3 across = direction.cross(c - a);
    const double whole = (b - a).dot(across);
    if (whole == 0) return Float4{1, -1, -1, 0};
    const double second = (point - a).dot(across) / whole;
    const double third = direction.dot((point - a).cross(b - a)) / whole;
    return to_lanes(Vec3(1 - second - third, second, third));
}

}  // namespace

RestSurface::RestSurface(const Primitive& own, const PosedInstance& rest) : primitive(own) {
    deform(own, rest.weights, *rest.joints, rest.frame, surface.points);
    const double side = rest.frame.linear().determinant() < 0 ? -1 : 1;
    for (std::size_t i = 0; i < own.triangle_count(); ++i) {
        surface.triangles.push_back({own.indices[3 * i], own.indices[(3 * i) + 1], own.indices[(3 * i) + 2]});
        facings.push_back(to_lanes(Vec3(side * surface.area_normal(i).normalized())));
    }
}

Projection::Projection(const RestSurface& lod, const RestSurface& source, double reach_m)
    : lod_(lod), source_(source), reach_m_(reach_m) {
    const VertexClasses points = classify_vertices(lod.primitive.positions());
    std::vector<Float4> sums(points.first_vertex.size());
    for (std::size_t i = 0; i < lod.facings.size(); ++i) {
        for (const std::uint32_t vertex : lod.surface.triangles[i]) sums[points.of_vertex[vertex]] += lod.facings[i];
    }
    directions_.reserve(points.of_vertex.size());
    for (const std::uint32_t point : points.of_vertex) directions_.push_back(normalized(sums[point]));
}

SurfacePlace Projection::source_of(const SurfacePlace& place, std::optional<std::uint32_t> likely) const {
    const auto [a, b, c] = lod_.surface.corners(place.triangle);
    const Vec3 point = (a * place.weights[0]) + (b * place.weights[1]) + (c * place.weights[2]);
    const Float4 facing = lod_.facings[place.triangle];
    const Float4 outward =
        normalized((facing * 1.1F) + blend(place.weights, directions_, lod_.surface.triangles[place.triangle]));
    const Vec3 out = to_vec3(outward).normalized();
    if (likely) {
        const Float4 weights = weights_along(source_.surface, *likely, point, out);
        if (std::min({weights[0], weights[1], weights[2]}) >= 0) return {*likely, weights};
    }
    const auto faces_out = [&](std::uint32_t triangle) { return dot(source_.facings[triangle], outward) > 0; };
    const auto cast_from = [&](double height_m) {
        return source_.bvh.first_crossing(point + (out * height_m), -out, height_m + reach_m_, faces_out);
    };
    std::optional<SurfaceHit> hit = cast_from(reach_m_);
    if (const double height_m = hit ? reach_m_ - hit->distance : 0; height_m > near_share * reach_m_) {
        const auto next = lod_.bvh.first_crossing(point, out, 2 * height_m, [&](std::uint32_t triangle) {
            return triangle != place.triangle && dot(lod_.facings[triangle], outward) > 0;
        });
        if (next) hit = cast_from(next->distance / 2);
    }
    if (hit) return {hit->triangle, saturate(weights_along(source_.surface, hit->triangle, point, out))};
    // The LOD overhangs its source here.
    hit = source_.bvh.nearest(point, reach_m_, faces_out);
    const std::uint32_t triangle = hit ? hit->triangle : source_.bvh.nearest(point).triangle;
    return {triangle, weights_at(source_.surface, triangle, point)};
}

}  // namespace shipshape
