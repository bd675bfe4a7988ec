#include "geometry/adjacency.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

#include "geometry/coincident.h"
#include "geometry/weld.h"

namespace shipshape {
namespace {

constexpr std::uint32_t none = ~0U;

/// Past this many faces on one edge, each is linked to the next few only, or the links would grow as their square.
constexpr std::size_t most_on_an_edge = 4;

/// Equal points become one, and so do those at open edges that differ only as floats round.
Surface welded(const Surface& loose, const Box& bounds) {
    Stream positions{.width = 3};
    positions.values.reserve(3 * loose.points.size());
    for (const Vec3& point : loose.points) {
        for (const double value : point) positions.values.push_back(static_cast<float>(value));
    }
    const VertexClasses classes = classify_vertices(positions);
    std::vector<std::uint32_t> corners;
    corners.reserve(3 * loose.triangles.size());
    for (const Triangle& triangle : loose.triangles) {
        for (const std::uint32_t corner : triangle) corners.push_back(classes.of_vertex[corner]);
    }
    Surface surface;
    surface.points.reserve(classes.first_vertex.size());
    for (const std::uint32_t first : classes.first_vertex) surface.points.push_back(loose.points[first]);

    std::vector<std::uint32_t> open;
    for (const EdgeUse& edge : edge_uses(corners)) {
        if (edge.triangles == 1) open.insert(open.end(), {edge.low, edge.high});
    }
    std::ranges::sort(open);
    open.erase(std::ranges::unique(open).begin(), open.end());
    std::vector<Vec3> open_points;
    open_points.reserve(open.size());
    for (const std::uint32_t point : open) open_points.push_back(surface.points[point]);
    std::vector<std::uint32_t> kept(surface.points.size());
    std::iota(kept.begin(), kept.end(), 0);
    for (const auto& [first, second] : find_coincident(open_points, open, coincident_share * diagonal(bounds)))
        kept[open[second]] = kept[open[first]];

    surface.triangles.reserve(loose.triangles.size());
    for (std::size_t i = 0; i < corners.size(); i += 3)
        surface.triangles.push_back({kept[corners[i]], kept[corners[i + 1]], kept[corners[i + 2]]});
    return surface;
}

Box bounds_of_face(const MeshAdjacency& adjacency, std::uint32_t face) {
    const auto [a, b, c] = adjacency.surface.corners(face);
    return Box(a).extend(b).extend(c);
}

}  // namespace

MeshAdjacency::MeshAdjacency(const Surface& loose) {
    for (const Triangle& triangle : loose.triangles) {
        for (const std::uint32_t corner : triangle) bounds.extend(loose.points[corner]);
    }
    surface = welded(loose, bounds);
    centers.reserve(surface.triangles.size());
    for (std::size_t face = 0; face < surface.triangles.size(); ++face) {
        const auto [a, b, c] = surface.corners(face);
        centers.emplace_back((a + b + c) / 3);
    }
    std::vector<std::uint32_t> corners;
    corners.reserve(3 * size());
    for (const Triangle& triangle : surface.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
    corners_at = Buckets(corners, surface.points.size());
    link_faces();
    find_pieces();
}

void MeshAdjacency::link_faces() {
    // Side `i` of the mesh runs from corner `i % 3` of face `i / 3` to the next corner.
    const auto ends = [&](std::uint32_t side) {
        const Triangle& triangle = surface.triangles[side / 3];
        return std::pair(triangle[side % 3], triangle[(side + 1) % 3]);
    };
    const auto high_end = [&](std::uint32_t side) { return std::max(ends(side).first, ends(side).second); };
    std::vector<std::uint32_t> low_ends(3 * size());
    for (std::uint32_t side = 0; side < low_ends.size(); ++side)
        low_ends[side] = std::min(ends(side).first, ends(side).second);
    const Buckets by_low_end(low_ends, surface.points.size());

    std::vector<std::uint32_t> owners;
    std::vector<Link> found;
    const auto add = [&](std::uint32_t side, std::uint32_t other) {
        owners.push_back(side / 3);
        found.push_back({other / 3, ends(side).first, ends(side).second});
    };
    std::vector<std::uint32_t> sides;
    for (std::uint32_t point = 0; point < surface.points.size(); ++point) {
        sides.assign(by_low_end[point].begin(), by_low_end[point].end());
        std::ranges::sort(sides, {}, [&](std::uint32_t side) { return std::pair(high_end(side), side); });
        for (std::size_t i = 0; i < sides.size(); ++i) {
            for (std::size_t j = i + 1; j < std::min(sides.size(), i + most_on_an_edge); ++j) {
                if (high_end(sides[i]) != high_end(sides[j])) break;
                if (high_end(sides[i]) == point || sides[i] / 3 == sides[j] / 3) continue;
                add(sides[i], sides[j]);
                add(sides[j], sides[i]);
            }
        }
    }
    const Buckets by_owner(owners, size());
    links_.reserve(found.size());
    first_link_.push_back(0);
    for (std::size_t face = 0; face < size(); ++face) {
        for (const std::uint32_t link : by_owner[face]) links_.push_back(found[link]);
        first_link_.push_back(static_cast<std::uint32_t>(links_.size()));
    }
}

void MeshAdjacency::find_pieces() {
    Faces all(size());
    std::iota(all.begin(), all.end(), 0);
    piece_of.resize(size());
    for (Faces& faces : islands(*this, all)) {
        for (const std::uint32_t face : faces) piece_of[face] = static_cast<std::uint32_t>(pieces.size());
        Piece piece{.moments = moments_of(*this, faces), .bounds = bounds_of(*this, faces)};
        piece.faces = std::move(faces);
        area += piece.moments.area;
        pieces.push_back(std::move(piece));
    }
}

FaceFlags flags_of(const MeshAdjacency& adjacency, const Faces& faces) {
    FaceFlags flags(adjacency.size());
    for (const std::uint32_t face : faces) flags[face] = true;
    return flags;
}

AreaMoments moments_of(const MeshAdjacency& adjacency, const Faces& faces) {
    AreaMoments moments;
    for (const std::uint32_t face : faces) moments.add(adjacency.surface.corners(face));
    return moments;
}

Box bounds_of(const MeshAdjacency& adjacency, const Faces& faces) {
    Box bounds;
    for (const std::uint32_t face : faces) bounds.extend(bounds_of_face(adjacency, face));
    return bounds;
}

Surface surface_of(const MeshAdjacency& adjacency, const Faces& faces) {
    std::vector<std::uint32_t> renumbered(adjacency.surface.points.size(), none);
    Surface surface;
    surface.triangles.reserve(faces.size());
    for (const std::uint32_t face : faces) {
        for (std::uint32_t& corner : surface.triangles.emplace_back(adjacency.surface.triangles[face])) {
            if (renumbered[corner] == none) {
                renumbered[corner] = static_cast<std::uint32_t>(surface.points.size());
                surface.points.push_back(adjacency.surface.points[corner]);
            }
            corner = renumbered[corner];
        }
    }
    return surface;
}

Faces united(const Faces& a, const Faces& b) {
    Faces both;
    std::ranges::set_union(a, b, std::back_inserter(both));
    return both;
}

Faces without(const Faces& all, const Faces& unwanted) {
    Faces rest;
    std::ranges::set_difference(all, unwanted, std::back_inserter(rest));
    return rest;
}

bool any_flagged(const Faces& faces, const FaceFlags& flags) {
    return std::ranges::any_of(faces, [&](std::uint32_t face) { return flags[face]; });
}

Faces flood(const MeshAdjacency& adjacency, Faces seeds, const std::function<bool(std::uint32_t)>& admits) {
    FaceFlags asked = flags_of(adjacency, seeds);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        for (const Link& link : adjacency.links(seeds[i])) {
            if (asked[link.face]) continue;
            asked[link.face] = true;
            if (admits(link.face)) seeds.push_back(link.face);
        }
    }
    std::ranges::sort(seeds);
    return seeds;
}

std::vector<Faces> islands(const MeshAdjacency& adjacency, const Faces& faces) {
    FaceFlags waiting = flags_of(adjacency, faces);
    std::vector<std::uint32_t> island_of(adjacency.size());
    std::vector<std::uint32_t> pending;
    std::vector<Faces> found;
    for (const std::uint32_t face : faces) {
        if (waiting[face]) {
            waiting[face] = false;
            pending.push_back(face);
            found.emplace_back();
        }
        while (!pending.empty()) {
            const std::uint32_t reached = pending.back();
            pending.pop_back();
            island_of[reached] = static_cast<std::uint32_t>(found.size() - 1);
            for (const Link& link : adjacency.links(reached)) {
                if (waiting[link.face]) pending.push_back(link.face);
                waiting[link.face] = false;
            }
        }
        found[island_of[face]].push_back(face);
    }
    return found;
}

// Along edges: from centre to centre, the way across long, thin triangles would be many times too long.
std::vector<std::uint32_t> by_distance_from(const MeshAdjacency& adjacency, std::uint32_t root) {
    using Step = std::pair<double, std::uint32_t>;
    const Surface& surface = adjacency.surface;
    std::vector<double> distances(surface.points.size(), std::numeric_limits<double>::infinity());
    std::priority_queue<Step, std::vector<Step>, std::greater<>> queue;
    for (const std::uint32_t point : surface.triangles[root]) queue.emplace(distances[point] = 0, point);
    while (!queue.empty()) {
        const auto [distance, point] = queue.top();
        queue.pop();
        if (distance > distances[point]) continue;
        for (const std::uint32_t corner : adjacency.corners_at[point]) {
            if (adjacency.piece_of[corner / 3] != adjacency.piece_of[root]) continue;
            for (const std::uint32_t next : surface.triangles[corner / 3]) {
                const double further = distance + (surface.points[next] - surface.points[point]).norm();
                if (further < distances[next]) queue.emplace(distances[next] = further, next);
            }
        }
    }
    std::vector<Step> steps;
    for (const std::uint32_t face : adjacency.pieces[adjacency.piece_of[root]].faces) {
        const auto [a, b, c] = surface.triangles[face];
        steps.emplace_back(distances[a] + distances[b] + distances[c], face);
    }
    std::ranges::sort(steps);
    std::vector<std::uint32_t> order;
    order.reserve(steps.size());
    for (const Step& step : steps) order.push_back(step.second);
    return order;
}

std::uint32_t nearest_face(const MeshAdjacency& adjacency, const Vec3& point, const FaceFlags& passed_over) {
    std::pair best(std::numeric_limits<double>::infinity(), 0U);
    for (std::uint32_t face = 0; face < adjacency.size(); ++face) {
        if (!passed_over[face]) best = std::min(best, {distance_to_triangle(adjacency.surface, face, point), face});
    }
    return best.second;
}

Faces faces_within(const MeshAdjacency& adjacency, const Box& box, const FaceFlags& passed_over) {
    Faces faces;
    for (std::uint32_t face = 0; face < adjacency.size(); ++face) {
        if (!passed_over[face] && box.intersects(bounds_of_face(adjacency, face))) faces.push_back(face);
    }
    return faces;
}

double concavity(const MeshAdjacency& adjacency, std::uint32_t face, const Link& link) {
    const Vec3 own = adjacency.surface.area_normal(face).normalized();
    const Vec3 other = adjacency.surface.area_normal(link.face).normalized();
    const Vec3 step = adjacency.centers[link.face] - adjacency.centers[face];
    // Beside a flipped face the two disagree, and it counts as flat.
    if (own.dot(step) <= 0 || other.dot(step) >= 0) return 0;
    return std::min((own - other).norm() / (2 * std::sin(radians(45) / 2)), 1.0);
}

}  // namespace shipshape
