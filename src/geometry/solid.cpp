#include "geometry/solid.h"

#include <algorithm>

#include "geometry/adjacency.h"

namespace shipshape {
namespace {

bool comes_before(const Vec3& a, const Vec3& b) {
    return std::ranges::lexicographical_compare(a, b);
}

void put_in_order(std::vector<Triangle>& triangles) {
    for (Triangle& triangle : triangles) std::ranges::rotate(triangle, std::ranges::min_element(triangle));
    std::ranges::sort(triangles);
}

Surface welded_in_order(const Surface& loose) {
    Surface surface{loose.points};
    std::ranges::sort(surface.points, comes_before);
    surface.points.erase(std::ranges::unique(surface.points).begin(), surface.points.end());
    for (Triangle triangle : loose.triangles) {
        for (std::uint32_t& corner : triangle) {
            corner = static_cast<std::uint32_t>(
                std::ranges::lower_bound(surface.points, loose.points[corner], comes_before) - surface.points.begin());
        }
        const auto [a, b, c] = triangle;
        if (a != b && b != c && c != a) surface.triangles.push_back(triangle);
    }
    put_in_order(surface.triangles);
    return surface;
}

/// Which faces of a piece to flip so that all wind as its first does.
void flag_disagreeing(const MeshAdjacency& adjacency, const Piece& piece, FaceFlags& is_reached,
                      FaceFlags& is_flipped) {
    is_reached[piece.faces[0]] = true;
    for (std::vector pending{piece.faces[0]}; !pending.empty();) {
        const std::uint32_t face = pending.back();
        pending.pop_back();
        for (const Link& link : adjacency.links(face)) {
            if (is_reached[link.face]) continue;
            const auto runs_alike = [&](const Link& back) { return back.from == link.from && back.to == link.to; };
            is_flipped[link.face] = is_flipped[face] != std::ranges::any_of(adjacency.links(link.face), runs_alike);
            is_reached[link.face] = true;
            pending.push_back(link.face);
        }
    }
}

void flip(Surface& surface, std::uint32_t face) {
    std::swap(surface.triangles[face][1], surface.triangles[face][2]);
}

}  // namespace

Surface clean_solid(const Surface& loose) {
    Surface surface = welded_in_order(loose);
    const MeshAdjacency adjacency(surface);
    if (!is_closed(surface)) {
        FaceFlags is_reached(adjacency.size());
        FaceFlags is_flipped(adjacency.size());
        for (const Piece& piece : adjacency.pieces) flag_disagreeing(adjacency, piece, is_reached, is_flipped);
        for (std::uint32_t face = 0; face < adjacency.size(); ++face) {
            if (is_flipped[face]) flip(surface, face);
        }
    }
    std::vector<Surface> shells;
    shells.reserve(adjacency.pieces.size());
    for (const Piece& piece : adjacency.pieces) {
        Surface& shell = shells.emplace_back();
        for (const std::uint32_t face : piece.faces) append_triangle(shell, surface.corners(face));
        if (mass_of(shell, 1).kg >= 0) continue;
        for (std::uint32_t i = 0; i < piece.faces.size(); ++i) {
            flip(surface, piece.faces[i]);
            flip(shell, i);
        }
    }
    // A shell inside an odd number of others is a cavity.
    for (std::size_t outer = 0; outer < shells.size(); ++outer) {
        const Piece& around = adjacency.pieces[outer];
        const auto may_hold = [&](const Piece& inner) {
            return &inner != &around && around.bounds.contains(inner.bounds);
        };
        if (std::ranges::none_of(adjacency.pieces, may_hold)) continue;
        const Bvh index(shells[outer]);
        for (const Piece& inner : adjacency.pieces) {
            if (!may_hold(inner)) continue;
            const auto is_in = [&](std::uint32_t face) { return is_within(index, adjacency.centers[face]); };
            if (!is_in(inner.faces.front()) || !is_in(inner.faces.back())) continue;
            for (const std::uint32_t face : inner.faces) flip(surface, face);
        }
    }
    put_in_order(surface.triangles);
    return surface;
}

bool is_closed(const Surface& surface) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rising;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> falling;
    for (const Triangle& triangle : surface.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t next = triangle[(i + 1) % 3];
            (triangle[i] < next ? rising : falling).emplace_back(std::minmax(triangle[i], next));
        }
    }
    std::ranges::sort(rising);
    std::ranges::sort(falling);
    return rising == falling;
}

Surface transformed(Surface surface, const Affine& transform) {
    for (Vec3& point : surface.points) point = transform * point;
    if (transform.linear().determinant() >= 0) return surface;
    for (std::uint32_t face = 0; face < surface.triangles.size(); ++face) flip(surface, face);
    return surface;
}

Box bounds_of(const Surface& surface) {
    Box bounds;
    for (const Vec3& point : surface.points) bounds.extend(point);
    return bounds;
}

// The first face that a ray meets from inside, it meets from behind. Three slanted rays outvote one that hits an edge.
bool is_within(const Bvh& solid, const Vec3& point) {
    int votes = 0;
    for (const Vec3& slant : {Vec3(0.31, 0.73, 0.61), Vec3(-0.67, -0.43, 0.59), Vec3(0.53, -0.37, -0.79)}) {
        const std::vector<SurfaceHit> hits = solid.crossings(point, slant.normalized(), 1e15);
        votes += static_cast<int>(!hits.empty() && solid.surface().area_normal(hits[0].triangle).dot(slant) > 0);
    }
    return votes >= 2;
}

Mass& Mass::operator+=(const Mass& more) {
    kg += more.kg;
    first += more.first;
    second += more.second;
    return *this;
}

Mat3 Mass::inertia() const {
    const Mat3 moments = second - first * first.transpose() / kg;
    return moments.trace() * Mat3::Identity() - moments;
}

// Each face and the origin make a tetrahedron, whose volume has a sign.
Mass mass_of(const Surface& solid, double kg_per_m3) {
    Mass mass;
    for (std::size_t face = 0; face < solid.triangles.size(); ++face) {
        const auto [a, b, c] = solid.corners(face);
        const double kg = kg_per_m3 * a.dot(b.cross(c)) / 6;
        const Vec3 sum = a + b + c;
        mass += {kg, kg / 4 * sum,
                 kg / 20 * (a * a.transpose() + b * b.transpose() + c * c.transpose() + sum * sum.transpose())};
    }
    return mass;
}

}  // namespace shipshape
