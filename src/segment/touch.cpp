#include "segment/touch.h"

#include "geometry/bvh.h"

namespace shipshape {
namespace {

/// Of the size of the faces that are asked about.
constexpr double touching_share = 1e-3;

void add_places(const Surface& from, const Surface& to, double gap_m, std::vector<Vec3>& places) {
    const Bvh index(to);
    std::uint32_t guess = 0;
    std::vector<double> clearance;
    clearance.reserve(from.points.size());
    for (const Vec3& point : from.points) {
        const SurfaceHit contact = index.nearest(point, guess);
        guess = contact.triangle;
        clearance.push_back(contact.distance);
        if (contact.distance <= gap_m) places.push_back(point);
    }
    for (const Triangle& triangle : from.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t start = triangle[i];
            const std::uint32_t end = triangle[(i + 1) % 3];
            const Vec3 edge = from.points[end] - from.points[start];
            if (edge.norm() <= clearance[start] + clearance[end]) continue;
            for (const SurfaceHit& crossing : index.crossings(from.points[start], edge.normalized(), edge.norm()))
                places.emplace_back(from.points[start] + crossing.distance * edge.normalized());
        }
    }
}

}  // namespace

std::vector<Vec3> touching_places(const MeshAdjacency& adjacency, const Faces& faces, FaceFlags passed_over) {
    for (const std::uint32_t face : faces) passed_over[face] = true;
    const Box own = bounds_of(adjacency, faces);
    const Vec3 gap = Vec3::Constant(touching_share * diagonal(own));
    const Faces others = faces_within(adjacency, Box(own.min() - gap, own.max() + gap), passed_over);
    std::vector<Vec3> places;
    if (others.empty()) return places;
    const Surface first = surface_of(adjacency, faces);
    const Surface second = surface_of(adjacency, others);
    add_places(first, second, gap.x(), places);
    add_places(second, first, gap.x(), places);
    return places;
}

}  // namespace shipshape
