#include "geometry/coincident.h"

#include <algorithm>

namespace shipshape {

// A sweep along a slanted direction, to which no row of a modeller's grid is square.
std::vector<std::pair<std::uint32_t, std::uint32_t>> find_coincident(std::span<const Vec3> points,
                                                                     std::span<const std::uint32_t> groups,
                                                                     double reach) {
    const Vec3 along = Vec3(1, std::numbers::e, std::numbers::pi).normalized();
    std::vector<std::pair<double, std::uint32_t>> order;
    order.reserve(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (points[i].allFinite()) order.emplace_back(points[i].dot(along), i);
    }
    std::ranges::sort(order);
    // Thousands of vertices may share one place, and must not cost their square.
    constexpr std::size_t most_compared = 64;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> twins;
    for (std::size_t i = 0; i < order.size(); ++i) {
        const auto [height, point] = order[i];
        for (std::size_t back = 1; back <= std::min(i, most_compared); ++back) {
            const auto [other_height, other] = order[i - back];
            if (height - other_height > reach) break;
            if (groups[other] == groups[point] || (points[other] - points[point]).norm() > reach) continue;
            twins.emplace_back(other, point);
            break;
        }
    }
    return twins;
}

}  // namespace shipshape
