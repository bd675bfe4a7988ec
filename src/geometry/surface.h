#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/lanes.h"
#include "model/mesh.h"

namespace shipshape {

using Triangle = std::array<std::uint32_t, 3>;

/// Bare triangles in one space. A line is a triangle that repeats an index, and a point one with a single index.
struct Surface {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;

    [[nodiscard]] std::array<Vec3, 3> corners(std::size_t triangle) const {
        const Triangle& t = triangles[triangle];
        return {points[t[0]], points[t[1]], points[t[2]]};
    }

    /// Along the normal, and twice as long as the triangle's area.
    [[nodiscard]] Vec3 area_normal(std::size_t triangle) const {
        const auto [a, b, c] = corners(triangle);
        return (b - a).cross(c - a);
    }
};

/// With points of its own.
void append_triangle(Surface& surface, const std::array<Vec3, 3>& corners);

void append_surface(Surface& surface, const Surface& more);

/// Appends `mesh`, posed as `deform` poses it. Vertices keep their order, primitive after primitive.
void append_mesh(Surface& surface, const Mesh& mesh, const std::vector<float>& weights,
                 const std::vector<Affine>& joints, const Affine& frame);

struct Model;
struct WorldPose;

/// Appends every copy of what a node draws, in model space.
void append_node(Surface& surface, const Model& model, const WorldPose& world_pose, int node);

/// The point of a triangle that is nearest to `point`.
Vec3 nearest_on_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c);

/// The shares that a triangle's three corners have in its point that is nearest to `point`.
Float4 weights_at(const Surface& surface, std::uint32_t triangle, const Vec3& point);

inline double distance_to_triangle(const Surface& surface, std::uint32_t triangle, const Vec3& point) {
    const Triangle& t = surface.triangles[triangle];
    return (nearest_on_triangle(point, surface.points[t[0]], surface.points[t[1]], surface.points[t[2]]) - point)
        .norm();
}

}  // namespace shipshape
