#include "geometry/surface.h"

#include <algorithm>

#include "model/pose.h"

namespace shipshape {
namespace {

[[gnu::always_inline]] inline Vec3 nearest_on_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
    const Vec3 along = to - from;
    const double squared_length = along.squaredNorm();
    if (squared_length == 0) return from;
    return from + std::clamp(along.dot(point - from) / squared_length, 0.0, 1.0) * along;
}

/// Corners in a line, to thirteen digits, would get some area from rounding once they are turned. From one end to the
/// other and back, they cover the same points and have none in any frame.
void fold_if_in_line(Triangle& triangle, const Attribute& positions) {
    const auto [a, b, c] = triangle;
    const Vec3 ab = positions.vec3(b) - positions.vec3(a);
    const Vec3 ac = positions.vec3(c) - positions.vec3(a);
    const double length_squared = std::max(ab.squaredNorm(), ac.squaredNorm());
    if (ab.cross(ac).squaredNorm() > 1e-26 * length_squared * length_squared) return;
    if (ab.dot(ac) < 0) {
        triangle = {b, c, b};
    } else {
        triangle = {a, ab.squaredNorm() > ac.squaredNorm() ? b : c, a};
    }
}

}  // namespace

void append_triangle(Surface& surface, const std::array<Vec3, 3>& corners) {
    const auto first = static_cast<std::uint32_t>(surface.points.size());
    surface.points.insert(surface.points.end(), corners.begin(), corners.end());
    surface.triangles.push_back({first, first + 1, first + 2});
}

void append_surface(Surface& surface, const Surface& more) {
    const auto first = static_cast<std::uint32_t>(surface.points.size());
    surface.points.insert(surface.points.end(), more.points.begin(), more.points.end());
    for (const auto& [a, b, c] : more.triangles) surface.triangles.push_back({first + a, first + b, first + c});
}

void append_mesh(Surface& surface, const Mesh& mesh, const std::vector<float>& weights,
                 const std::vector<Affine>& joints, const Affine& frame) {
    for (const Primitive& primitive : mesh.primitives) {
        const auto first = static_cast<std::uint32_t>(surface.points.size());
        deform(primitive, weights, joints, frame, surface.points);
        const auto corners = static_cast<std::size_t>(primitive.topology);
        const Attribute& positions = primitive.positions();
        const bool is_rigid = primitive.morphs.empty() && influence_sets(primitive).empty();
        for (std::size_t i = 0; i < primitive.indices.size(); i += corners) {
            const std::uint32_t a = primitive.indices[i];
            const std::uint32_t b = primitive.indices[i + (corners / 2)];
            const std::uint32_t c = primitive.indices[i + corners - 1];
            if (corners == 3 && (a == b || b == c || c == a)) continue;
            Triangle triangle{a, b, c};
            if (corners == 3 && is_rigid) fold_if_in_line(triangle, positions);
            for (std::uint32_t& corner : triangle) corner += first;
            surface.triangles.push_back(triangle);
        }
    }
}

void append_node(Surface& surface, const Model& model, const WorldPose& world_pose, int node) {
    const Node& holder = model.nodes[node];
    const std::vector<Affine> joints =
        holder.skin < 0 ? std::vector<Affine>() : joint_matrices(model.skins[holder.skin], world_pose);
    for (const Affine& copy : copy_transforms(holder)) {
        append_mesh(surface, model.meshes[holder.mesh], world_pose.weights[node], joints,
                    world_pose.world[node] * copy);
    }
}

// The foot of the perpendicular if it falls inside; else the nearest point is on an edge that it falls outside of.
Vec3 nearest_on_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 ab = b - a;
    const Vec3 ac = c - a;
    const Vec3 ap = point - a;
    const double bb = ab.dot(ab);
    const double bc = ab.dot(ac);
    const double cc = ac.dot(ac);
    const double whole = (bb * cc) - (bc * bc);
    const double toward_b = (cc * ab.dot(ap)) - (bc * ac.dot(ap));
    const double toward_c = (bb * ac.dot(ap)) - (bc * ab.dot(ap));
    const double toward_a = whole - toward_b - toward_c;
    const bool is_sliver = whole <= 1e-13 * bb * cc;
    if (!is_sliver && toward_a >= 0 && toward_b >= 0 && toward_c >= 0)
        return a + (toward_b * ab + toward_c * ac) / whole;

    Vec3 nearest = a;
    const auto consider = [&](const Vec3& from, const Vec3& to) {
        const Vec3 candidate = nearest_on_segment(point, from, to);
        if ((candidate - point).squaredNorm() < (nearest - point).squaredNorm()) nearest = candidate;
    };
    if (is_sliver || toward_c < 0) consider(a, b);
    if (is_sliver || toward_b < 0) consider(a, c);
    if (is_sliver || toward_a < 0) consider(b, c);
    return nearest;
}

Float4 weights_at(const Surface& surface, std::uint32_t triangle, const Vec3& point) {
    const auto [a, b, c] = surface.corners(triangle);
    const Vec3 offset = nearest_on_triangle(point, a, b, c) - a;
    const Vec3 normal = surface.area_normal(triangle);
    const double whole = normal.squaredNorm();
    if (whole == 0) return Float4{1, 0, 0, 0};
    const double toward_b = std::clamp(offset.cross(c - a).dot(normal) / whole, 0.0, 1.0);
    const double toward_c = std::clamp((b - a).cross(offset).dot(normal) / whole, 0.0, 1 - toward_b);
    return to_lanes(Vec3(1 - toward_b - toward_c, toward_b, toward_c));
}

}  // namespace shipshape
