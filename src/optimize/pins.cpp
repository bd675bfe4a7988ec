#include "optimize/pins.h"

#include <algorithm>
#include <map>

#include <meshoptimizer.h>

namespace shipshape {

void Pins::pin(std::uint32_t wedge) {
    if ((flags_[wedge] & meshopt_SimplifyVertex_Lock) != 0) return;
    for (const std::uint32_t twin : collage_.wedges_of_point[collage_.point[wedge]])
        flags_[twin] |= meshopt_SimplifyVertex_Lock;
}

void Pins::pin_all(std::span<const std::uint32_t> kept) {
    for (const std::uint32_t wedge : kept) pin(wedge);
}

bool Pins::pin_vanished(std::span<const std::uint32_t> kept) {
    std::vector<bool> remains(collage_.pieces.size());
    for (const std::uint32_t wedge : kept) remains[collage_.piece[wedge]] = true;
    std::map<std::uint32_t, std::pair<float, std::size_t>> largest;
    for (std::size_t i = 0; i < collage_.indices.size(); i += 3) {
        const std::uint32_t* t = &collage_.indices[i];
        if (remains[collage_.piece[*t]]) continue;
        const std::vector<Eigen::Vector3f>& at = collage_.position;
        const float area = (at[t[1]] - at[t[0]]).cross(at[t[2]] - at[t[0]]).norm();
        auto& best = largest.try_emplace(collage_.piece[*t], area, i).first->second;
        if (area > best.first) best = {area, i};
    }
    for (const auto& [piece, best] : largest) pin_all(std::span(collage_.indices).subspan(best.second, 3));
    return !largest.empty();
}

/// None if a pin of this round is nearer, since that may be enough.
std::optional<std::uint32_t> Pins::nearest_removed(std::uint32_t start, const std::vector<bool>& is_kept,
                                                   const std::set<std::uint32_t>& new_pins) const {
    std::set<std::pair<float, std::uint32_t>> frontier{{0.0F, start}};
    std::set<std::uint32_t> seen{collage_.point[start]};
    constexpr std::size_t most_seen = 400;
    while (!frontier.empty() && seen.size() < most_seen) {
        const std::uint32_t wedge = frontier.extract(frontier.begin()).value().second;
        const std::uint32_t point = collage_.point[wedge];
        if (new_pins.contains(point)) return std::nullopt;
        if (!is_kept[point] && (flags_[wedge] & meshopt_SimplifyVertex_Lock) == 0) return wedge;
        for (const std::uint32_t twin : collage_.wedges_of_point[point]) {
            for (const std::uint32_t corner : collage_.corners_of_wedge[twin]) {
                for (const std::uint32_t next : std::span(collage_.indices).subspan(corner - (corner % 3), 3)) {
                    if (!seen.insert(collage_.point[next]).second) continue;
                    frontier.emplace((collage_.position[next] - collage_.position[start]).squaredNorm(), next);
                }
            }
        }
    }
    return std::nullopt;
}

bool Pins::pin_faults(std::vector<Fault> faults, std::span<const std::uint32_t> kept) {
    std::vector<bool> is_kept(collage_.point.size());
    std::vector<bool> is_chart_kept(collage_.point.size());
    for (const std::uint32_t wedge : kept) is_kept[collage_.point[wedge]] = is_chart_kept[collage_.chart[wedge]] = true;
    std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
    std::set<std::uint32_t> new_pins;
    std::set<std::uint32_t> faulty;
    for (const Fault& fault : faults) {
        const auto wedge_of = [&](std::uint32_t vertex) {
            return collage_.wedge_of_vertex[collage_.first_vertex_of_mesh[fault.mesh] + vertex];
        };
        const std::uint32_t point = collage_.point[wedge_of(fault.vertex)];
        if (!faulty.insert(point).second) continue;
        const int repeats = faults_at_point_[point]++;
        // A lone pin on a piece that has vanished holds nothing: it takes three to hold a triangle.
        const std::uint32_t own = wedge_of(fault.vertex);
        const std::span<const std::uint32_t> corners = collage_.corners_of_wedge[own];
        const bool has_vanished = (flags_[own] & meshopt_SimplifyVertex_Lock) != 0 ||
                                  (fault.severity > vanished_severity && !is_chart_kept[collage_.chart[own]]);
        if (has_vanished && !is_kept[point] && !corners.empty()) {
            pin_all(std::span(collage_.indices).subspan(corners[0] - (corners[0] % 3), 3));
            new_pins.insert(point);
        }
        std::vector<std::uint32_t> starts{fault.vertex};
        if (repeats > 1) starts.insert(starts.end(), fault.corners.begin(), fault.corners.end());
        std::vector<std::uint32_t> points;
        for (const std::uint32_t vertex : starts) {
            for (int i = 0; i < 1 << std::clamp(repeats - 2, 0, 5); ++i) {
                const std::optional<std::uint32_t> wedge = nearest_removed(wedge_of(vertex), is_kept, new_pins);
                if (!wedge) break;
                pin(*wedge);
                points.push_back(collage_.point[*wedge]);
            }
        }
        new_pins.insert(points.begin(), points.end());
    }
    return !new_pins.empty();
}

}  // namespace shipshape
