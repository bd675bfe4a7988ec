#include "geometry/hausdorff.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace shipshape {
namespace {

/// Between its tethers a triangle can be further off than at them, so the search begins at this share of the worst.
constexpr double suspect_share = 0.75;

}  // namespace

HausdorffDistance::Direction::Anchor HausdorffDistance::Direction::anchor_at(const Surface& surface,
                                                                             std::uint32_t triangle,
                                                                             const Vec3& point) {
    const Float4 weights = weights_at(surface, triangle, point);
    return {triangle, weights[1], weights[2]};
}

Vec3 HausdorffDistance::Direction::place_of(const Surface& surface, const Anchor& anchor) {
    const Triangle& t = surface.triangles[anchor.triangle];
    const Vec3& a = surface.points[t[0]];
    return a + anchor.b * (surface.points[t[1]] - a) + anchor.c * (surface.points[t[2]] - a);
}

void HausdorffDistance::Direction::tie() {
    const Surface from = std::exchange(first_from_, {});
    const Surface to = std::exchange(first_to_, {});
    const Bvh index(to);
    guesses_.resize(from.points.size());
    std::vector<std::optional<Anchor>> of_point(from.points.size());
    for (std::uint32_t triangle = 0; triangle < from.triangles.size(); ++triangle) {
        const Triangle& corners = from.triangles[triangle];
        const auto nearest = [&](const Vec3& point) {
            return anchor_at(to, index.nearest(point, guesses_[corners[0]]).triangle, point);
        };
        for (std::size_t i = 0; i < 3; ++i) {
            std::optional<Anchor>& known = of_point[corners[i]];
            if (!known) known = nearest(from.points[corners[i]]);
            tethers_.emplace_back(Anchor{triangle, i == 1 ? 1.0F : 0.0F, i == 2 ? 1.0F : 0.0F}, *known);
        }
        for (const Anchor& own : {Anchor{triangle, 0.5F, 0}, Anchor{triangle, 0, 0.5F}, Anchor{triangle, 0.5F, 0.5F},
                                  Anchor{triangle, 0.33F, 0.33F}}) {
            tethers_.emplace_back(own, nearest(place_of(from, own)));
        }
    }
    for (const Gap& peak : std::exchange(first_peaks_, {})) {
        tethers_.emplace_back(anchor_at(from, peak.own_triangle, peak.point),
                              anchor_at(to, peak.nearest_triangle, peak.point));
    }
}

Deviation HausdorffDistance::Direction::measure(const Surface& from, const Bvh& index, const DeviationQuery& query,
                                                bool last) {
    const Surface& to = index.surface();
    std::vector<std::uint32_t> suspects;
    if (!std::exchange(has_measured_, true) || to.triangles.empty()) {
        suspects.resize(from.triangles.size());
        std::iota(suspects.begin(), suspects.end(), 0);
        Deviation result = deviation(from, suspects, index, query, guesses_);
        if (last) return result;
        first_from_ = from;
        first_to_ = to;
        first_peaks_ = std::move(result.peaks);
        return result;
    }
    if (!first_from_.triangles.empty()) tie();
    const double slack = suspect_share * std::max(std::min(query.known, query.gaps_beyond),
                                                  std::min(query.limit / 2, query.resolution / 10));
    for (const auto& [own, other] : tethers_) {
        if (!suspects.empty() && suspects.back() == own.triangle) continue;
        const Vec3 point = place_of(from, own);
        // Surfaces also slide along each other, which lengthens a tether but is no error.
        if ((point - place_of(to, other)).squaredNorm() > slack * slack &&
            distance_to_triangle(to, other.triangle, point) > slack) {
            suspects.push_back(own.triangle);
        }
    }
    return deviation(from, suspects, index, query, guesses_);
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
