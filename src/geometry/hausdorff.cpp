#include "geometry/hausdorff.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "platform/threads.h"

namespace shipshape {
namespace {

/// Between its tethers a triangle can be further off than at them, so the search begins at this share of the worst.
constexpr double suspect_share = 0.75;
/// A triangle that is no longer than the limit, nor than this many times the resolution, is held by its corners alone.
constexpr double small_resolutions = 3;

}  // namespace

HausdorffDistance::Direction::Anchor HausdorffDistance::Direction::anchor_at(const Surface& surface,
                                                                             std::uint32_t triangle,
                                                                             const Vec3& point) {
    const Float4 weights = weights_at(surface, triangle, point);
    return {triangle, weights[1], weights[2]};
}

inline Vec3 HausdorffDistance::Direction::place_of(const Surface& surface, const Anchor& anchor) {
    const Triangle& t = surface.triangles[anchor.triangle];
    const Vec3& a = surface.points[t[0]];
    return a + anchor.b * (surface.points[t[1]] - a) + anchor.c * (surface.points[t[2]] - a);
}

void HausdorffDistance::Direction::tie(const DeviationQuery& query) {
    const Surface from = std::exchange(first_from_, {});
    const Surface to = std::exchange(first_to_, {});
    const Bvh index(to);
    const auto nearest = [&](const Vec3& point, std::uint32_t near_point) {
        return anchor_at(to, index.nearest(point, guesses_[near_point]).triangle, point);
    };
    guesses_.resize(from.points.size());
    point_tethers_.resize(from.points.size());
    parallel_runs(from.points.size(), 4096,
                  [&](std::size_t i) { point_tethers_[i].other = nearest(from.points[i], i); });
    const double small = std::min(query.limit, small_resolutions * query.resolution);
    for (std::uint32_t triangle = 0; triangle < from.triangles.size(); ++triangle) {
        const auto [a, b, c] = from.corners(triangle);
        const double longest =
            std::sqrt(std::max({(a - b).squaredNorm(), (b - c).squaredNorm(), (c - a).squaredNorm()}));
        if (longest <= small) {
            for (const std::uint32_t corner : from.triangles[triangle]) {
                float& reach = point_tethers_[corner].reach;
                reach = std::max(reach, static_cast<float>(longest * std::numbers::inv_sqrt3));
            }
            continue;
        }
        for (const Anchor& own : {Anchor{triangle, 0.5F, 0}, Anchor{triangle, 0, 0.5F}, Anchor{triangle, 0.5F, 0.5F},
                                  Anchor{triangle, 0.33F, 0.33F}}) {
            tethers_.emplace_back(own, nearest(place_of(from, own), from.triangles[triangle][0]));
        }
    }
    for (const Gap& peak : std::exchange(first_peaks_, {})) {
        tethers_.emplace_back(anchor_at(from, peak.own_triangle, peak.point),
                              anchor_at(to, peak.nearest_triangle, peak.point));
    }
}

std::vector<std::uint32_t> HausdorffDistance::Direction::find_suspects(const Surface& from, const Surface& to,
                                                                       const DeviationQuery& query) const {
    const double usual_slack = suspect_share * std::max(std::min(query.known, query.gaps_beyond),
                                                        std::min(query.limit / 2, query.resolution / 10));
    const auto is_long = [&](const Vec3& point, const Anchor& other, double slack) {
        // Surfaces also slide along each other, which lengthens a tether but is no error.
        return (point - place_of(to, other)).squaredNorm() > slack * slack &&
               distance_to_triangle(to, other.triangle, point) > slack;
    };
    std::vector<std::uint8_t> is_far(from.points.size());
    for (std::size_t i = 0; i < is_far.size(); ++i) {
        const auto& [other, reach] = point_tethers_[i];
        is_far[i] = is_long(from.points[i], other, std::min(usual_slack, query.limit - reach)) ? 1 : 0;
    }
    std::vector<std::uint8_t> is_suspect(from.triangles.size());
    for (const auto& [own, other] : tethers_) {
        if (is_suspect[own.triangle] == 0 && is_long(place_of(from, own), other, usual_slack))
            is_suspect[own.triangle] = 1;
    }
    std::vector<std::uint32_t> suspects;
    for (std::uint32_t triangle = 0; triangle < is_suspect.size(); ++triangle) {
        const auto [a, b, c] = from.triangles[triangle];
        if (is_suspect[triangle] + is_far[a] + is_far[b] + is_far[c] > 0) suspects.push_back(triangle);
    }
    return suspects;
}

Deviation HausdorffDistance::Direction::measure(const Surface& from, const Bvh& index, const DeviationQuery& query,
                                                bool last) {
    const Surface& to = index.surface();
    if (!std::exchange(has_measured_, true) || to.triangles.empty()) {
        std::vector<std::uint32_t> all(from.triangles.size());
        std::iota(all.begin(), all.end(), 0);
        Deviation result = deviation(from, all, index, query, guesses_);
        if (last) return result;
        first_from_ = from;
        first_to_ = to;
        first_peaks_ = std::move(result.peaks);
        return result;
    }
    if (from.triangles.empty()) return {query.known};
    if (!first_from_.triangles.empty()) tie(query);
    return deviation(from, find_suspects(from, to, query), index, query, guesses_);
}

HausdorffDistance::Result HausdorffDistance::measure(const Surface& first, const Surface& second,
                                                     DeviationQuery query) {
    return measure(Bvh(first), second, query, false);
}

HausdorffDistance::Result HausdorffDistance::measure(const Bvh& first, const Surface& second, DeviationQuery query,
                                                     bool last) {
    Deviation forward = forward_.measure(first.surface(), Bvh(second), query, last);
    query.known = forward.largest;
    Deviation backward = backward_.measure(second, first, query, last);
    return {backward.largest, std::move(forward.gaps), std::move(backward.gaps)};
}

}  // namespace shipshape
