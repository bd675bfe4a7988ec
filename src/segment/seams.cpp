#include "segment/seams.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace shipshape {
namespace {

struct BorderEdge {
    std::uint32_t inside;
    Link link;
    bool is_used = false;
};

/// Each edge once, however many faces meet at it.
std::vector<BorderEdge> border_of(const MeshAdjacency& adjacency, const Faces& faces) {
    const FaceFlags is_inside = flags_of(adjacency, faces);
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    std::vector<BorderEdge> border;
    for (const std::uint32_t face : faces) {
        for (const Link& link : adjacency.links(face)) {
            if (!is_inside[link.face] && seen.insert(std::minmax(link.from, link.to)).second)
                border.push_back({face, link});
        }
    }
    return border;
}

/// A walk along the border: `edges[i]` leads from `points[i]` to `points[i + 1]`.
Seam to_seam(const MeshAdjacency& adjacency, std::vector<std::uint32_t> points, std::vector<const BorderEdge*> edges) {
    Seam seam;
    double agreement = 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const double length_m = adjacency.length(edges[i]->link);
        agreement += edges[i]->link.from == points[i] ? length_m : -length_m;
        seam.length_m += length_m;
        seam.center += length_m * adjacency.middle(edges[i]->link);
        seam.concavity += length_m * concavity(adjacency, edges[i]->inside, edges[i]->link);
    }
    seam.center /= seam.length_m;
    seam.concavity /= seam.length_m;
    if (agreement < 0) {
        std::ranges::reverse(points);
        std::ranges::reverse(edges);
    }
    seam.end = points.back();
    for (std::size_t i = 0; i < edges.size(); ++i) {
        seam.edges.push_back({points[i], edges[i]->inside, edges[i]->link.face});
        const Vec3 spoke = adjacency.surface.points[points[i]] - seam.center;
        seam.normal += spoke.cross(adjacency.surface.points[points[i + 1]] - seam.center);
        seam.radius_m = std::max(seam.radius_m, spoke.norm());
    }
    seam.normal.normalize();
    return seam;
}

/// Whether a fan from the centre would fold back over itself, and so stick out of the opening.
bool fan_folds(const MeshAdjacency& adjacency, const Seam& seam) {
    double forward = 0;
    double back = 0;
    for (std::size_t i = 0; i < seam.edges.size(); ++i) {
        const double area = (adjacency.surface.points[seam.point(i)] - seam.center)
                                .cross(adjacency.surface.points[seam.point(i + 1)] - seam.center)
                                .dot(seam.normal);
        (area > 0 ? forward : back) += std::abs(area);
    }
    return back > 0.05 * forward;
}

/// By dynamic programming (Barequet and Sharir, 1995). Empty if each way would repeat an edge of the surface.
std::vector<Triangle> least_area_cap(const MeshAdjacency& adjacency, const Seam& seam) {
    const auto count = static_cast<std::uint32_t>(seam.edges.size());
    std::set<std::pair<std::uint32_t, std::uint32_t>> present;
    for (const SeamEdge& seam_edge : seam.edges) {
        for (const std::uint32_t corner : adjacency.corners_at[seam_edge.point]) {
            for (const std::uint32_t other : adjacency.surface.triangles[corner / 3])
                present.insert(std::minmax(seam_edge.point, other));
        }
    }
    const auto at = [&](std::uint32_t i) -> const Vec3& { return adjacency.surface.points[seam.point(i)]; };
    struct Best {
        double area = 0;
        std::uint32_t apex = 0;
    };
    std::vector best(count, std::vector<Best>(count));
    for (std::uint32_t span = 2; span < count; ++span) {
        for (std::uint32_t from = 0, to = span; to < count; ++from, ++to) {
            Best& own = best[from][to] = {std::numeric_limits<double>::infinity()};
            if (span < count - 1 && present.contains(std::minmax(seam.point(from), seam.point(to)))) continue;
            for (std::uint32_t apex = from + 1; apex < to; ++apex) {
                const double area =
                    best[from][apex].area + best[apex][to].area + (at(apex) - at(from)).cross(at(to) - at(from)).norm();
                if (area < own.area) own = {area, apex};
            }
        }
    }
    std::vector<Triangle> cap;
    if (std::isinf(best[0][count - 1].area)) return cap;
    for (std::vector pending{std::pair(0U, count - 1)}; !pending.empty();) {
        const auto [from, to] = pending.back();
        pending.pop_back();
        if (to - from < 2) continue;
        const std::uint32_t apex = best[from][to].apex;
        cap.push_back({from, apex, to});
        pending.insert(pending.end(), {{from, apex}, {apex, to}});
    }
    return cap;
}

}  // namespace

std::vector<Seam> find_seams(const MeshAdjacency& adjacency, const Faces& faces) {
    std::vector<BorderEdge> border = border_of(adjacency, faces);
    std::map<std::uint32_t, std::vector<BorderEdge*>> edges_at;
    for (BorderEdge& edge : border) {
        edges_at[edge.link.from].push_back(&edge);
        edges_at[edge.link.to].push_back(&edge);
    }
    std::vector<Seam> seams;
    // Each time the walk meets its own track, the loop is taken off it.
    const auto walk_from = [&](std::uint32_t start) {
        std::vector<std::uint32_t> points{start};
        std::vector<const BorderEdge*> edges;
        std::map<std::uint32_t, std::ptrdiff_t> steps{{start, 0}};
        while (true) {
            std::vector<BorderEdge*>& ways = edges_at[points.back()];
            while (!ways.empty() && ways.back()->is_used) ways.pop_back();
            if (ways.empty()) break;
            BorderEdge& edge = *ways.back();
            edge.is_used = true;
            edges.push_back(&edge);
            points.push_back(edge.link.from == points.back() ? edge.link.to : edge.link.from);
            const auto [met, is_new] = steps.try_emplace(points.back(), std::ssize(edges));
            if (is_new) continue;
            const std::ptrdiff_t step = met->second;
            seams.push_back(
                to_seam(adjacency, {points.begin() + step, points.end()}, {edges.begin() + step, edges.end()}));
            for (auto point = points.begin() + step + 1; point + 1 != points.end(); ++point) steps.erase(*point);
            points.resize(step + 1);
            edges.resize(step);
        }
        if (!edges.empty()) seams.push_back(to_seam(adjacency, points, edges));
    };
    // A seam that runs into a hole must be walked from one of its ends.
    for (const auto& [point, ways] : edges_at) {
        if (std::ranges::count(ways, false, &BorderEdge::is_used) % 2 == 1) walk_from(point);
    }
    for (const auto& [point, ways] : edges_at) walk_from(point);
    return seams;
}

std::vector<Triangle> cap_triangles(const MeshAdjacency& adjacency, const Seam& seam) {
    constexpr std::size_t most_for_cubic_time = 400;
    const auto count = static_cast<std::uint32_t>(seam.edges.size());
    std::vector<Triangle> cap;
    if (seam.end == seam.point(0) && count <= most_for_cubic_time && fan_folds(adjacency, seam))
        cap = least_area_cap(adjacency, seam);
    if (!cap.empty() || count < 2) return cap;
    for (std::uint32_t i = 0; i < count; ++i) cap.push_back({i, i + 1, cap_center});
    return cap;
}

}  // namespace shipshape
