#include "lod/vertex_locks.h"

#include <algorithm>
#include <map>

#include <meshoptimizer.h>

namespace shipshape {

void VertexLocks::lock(std::uint32_t wedge) {
    if ((flags_[wedge] & meshopt_SimplifyVertex_Lock) != 0) return;
    for (const std::uint32_t twin : combined_.wedges_of_point[combined_.point[wedge]])
        flags_[twin] |= meshopt_SimplifyVertex_Lock;
}

void VertexLocks::lock_all(std::span<const std::uint32_t> kept) {
    for (const std::uint32_t wedge : kept) lock(wedge);
}

bool VertexLocks::lock_vanished(std::span<const std::uint32_t> kept) {
    std::vector<bool> remains(combined_.pieces.size());
    for (const std::uint32_t wedge : kept) remains[combined_.piece[wedge]] = true;
    std::map<std::uint32_t, std::pair<float, std::size_t>> largest;
    for (std::size_t i = 0; i < combined_.indices.size(); i += 3) {
        const std::uint32_t* t = &combined_.indices[i];
        if (remains[combined_.piece[*t]]) continue;
        const std::vector<Eigen::Vector3f>& at = combined_.position;
        const float area = (at[t[1]] - at[t[0]]).cross(at[t[2]] - at[t[0]]).norm();
        auto& best = largest.try_emplace(combined_.piece[*t], area, i).first->second;
        if (area > best.first) best = {area, i};
    }
    for (const auto& [piece, best] : largest) lock_all(std::span(combined_.indices).subspan(best.second, 3));
    return !largest.empty();
}

/// None if a lock of this round is nearer, since that may be enough.
std::optional<std::uint32_t> VertexLocks::nearest_removed(std::uint32_t start, const std::vector<bool>& is_kept,
                                                          const std::set<std::uint32_t>& new_locks) const {
    std::set<std::pair<float, std::uint32_t>> frontier{{0.0F, start}};
    std::set<std::uint32_t> seen{combined_.point[start]};
    constexpr std::size_t most_seen = 400;
    while (!frontier.empty() && seen.size() < most_seen) {
        const std::uint32_t wedge = frontier.extract(frontier.begin()).value().second;
        const std::uint32_t point = combined_.point[wedge];
        if (new_locks.contains(point)) return std::nullopt;
        if (!is_kept[point] && (flags_[wedge] & meshopt_SimplifyVertex_Lock) == 0) return wedge;
        for (const std::uint32_t twin : combined_.wedges_of_point[point]) {
            for (const std::uint32_t corner : combined_.corners_of_wedge[twin]) {
                for (const std::uint32_t next : std::span(combined_.indices).subspan(corner - (corner % 3), 3)) {
                    if (!seen.insert(combined_.point[next]).second) continue;
                    frontier.emplace((combined_.position[next] - combined_.position[start]).squaredNorm(), next);
                }
            }
        }
    }
    return std::nullopt;
}

bool VertexLocks::lock_faults(std::vector<Fault> faults, std::span<const std::uint32_t> kept) {
    std::vector<bool> is_kept(combined_.point.size());
    std::vector<bool> is_chart_kept(combined_.point.size());
    for (const std::uint32_t wedge : kept)
        is_kept[combined_.point[wedge]] = is_chart_kept[combined_.chart[wedge]] = true;
    std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
    std::set<std::uint32_t> new_locks;
    std::set<std::uint32_t> faulty;
    for (const Fault& fault : faults) {
        const auto wedge_of = [&](std::uint32_t vertex) {
            return combined_.wedge_of_vertex[combined_.first_vertex_of_mesh[fault.mesh] + vertex];
        };
        const std::uint32_t point = combined_.point[wedge_of(fault.vertex)];
        if (!faulty.insert(point).second) continue;
        const int repeats = faults_at_point_[point]++;
        // A lone lock on a piece that has vanished holds nothing: it takes three to hold a triangle.
        const std::uint32_t own = wedge_of(fault.vertex);
        const std::span<const std::uint32_t> corners = combined_.corners_of_wedge[own];
        const bool has_vanished = (flags_[own] & meshopt_SimplifyVertex_Lock) != 0 ||
                                  (fault.severity > vanished_severity && !is_chart_kept[combined_.chart[own]]);
        if (has_vanished && !is_kept[point] && !corners.empty()) {
            lock_all(std::span(combined_.indices).subspan(corners[0] - (corners[0] % 3), 3));
            new_locks.insert(point);
        }
        std::vector<std::uint32_t> starts{fault.vertex};
        if (repeats > 1) starts.insert(starts.end(), fault.corners.begin(), fault.corners.end());
        std::vector<std::uint32_t> points;
        for (const std::uint32_t vertex : starts) {
            for (int i = 0; i < 1 << std::clamp(repeats - 2, 0, 5); ++i) {
                const std::optional<std::uint32_t> wedge = nearest_removed(wedge_of(vertex), is_kept, new_locks);
                if (!wedge) break;
                lock(*wedge);
                points.push_back(combined_.point[*wedge]);
            }
        }
        new_locks.insert(points.begin(), points.end());
    }
    return !new_locks.empty();
}

}  // namespace shipshape
