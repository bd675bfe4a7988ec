#pragma once

#include <limits>
#include <queue>
#include <vector>

#include "geometry/surface.h"

namespace shipshape {

/// Across the plane of symmetry.
inline Vec3 mirror_image(const Vec3& point) {
    return {-point.x(), point.y(), point.z()};
}

/// The voxels that a surface touches or encloses, joined into one piece. The surface may be open, cross itself and be
/// wound either way. It must be in figure space (see `FigureFrame`).
class Volume {
public:
    explicit Volume(const Surface& surface);

    /// The side of a voxel.
    [[nodiscard]] double step() const { return step_; }
    [[nodiscard]] int count() const { return static_cast<int>(cells_.size()); }
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// -1 where it is empty.
    [[nodiscard]] int voxel_at(const Vec3& point) const;
    [[nodiscard]] Vec3 center(int voxel) const;

    /// The distance to the outside, which is never 0 in a voxel and is 0 elsewhere.
    [[nodiscard]] double depth(int voxel) const { return voxel < 0 ? 0 : depths_[voxel]; }
    [[nodiscard]] double depth_at(const Vec3& point) const { return depth(voxel_at(point)); }

    /// -1 when there is none within `reach`.
    [[nodiscard]] int nearest_voxel(const Vec3& point, double reach) const;

    /// How far one can go along a unit `direction` while deeper than `least_depth`.
    [[nodiscard]] double run(const Vec3& from, const Vec3& direction, double least_depth = 0) const;

    /// Calls `visit(other, distance)` for those that share a face, an edge or a corner.
    void for_neighbours(int voxel, const auto& visit) const {
        for (const auto& [offset, distance] : neighbours_) {
            if (const int other = voxels_[cells_[voxel] + offset]; other >= 0) visit(other, distance);
        }
    }

private:
    using Flags = std::vector<std::uint8_t>;

    /// -1 outside the grid.
    [[nodiscard]] int cell_at(const Vec3& point) const;
    [[nodiscard]] std::array<int, 3> strides() const { return {1, size_[0], size_[0] * size_[1]}; }
    [[nodiscard]] Flags touched_cells(const Surface& surface) const;
    void fill_enclosed(Flags& solid) const;
    void bridge_gaps(Flags& solid) const;
    void measure_depths();

    Box bounds_;
    double step_ = 0;
    Vec3 origin_;  ///< The centre of the first cell.
    std::array<int, 3> size_{};
    std::vector<std::pair<int, float>> neighbours_;
    std::vector<int> voxels_;  ///< Of each cell of the grid.
    std::vector<int> cells_;   ///< Of each voxel.
    std::vector<float> depths_;
};

/// The cheapest way to each voxel from any of some seeds.
struct Geodesics {
    static constexpr float unreached = std::numeric_limits<float>::infinity();

    std::vector<float> cost;
    std::vector<int> previous;  ///< -1 at a seed.
    std::vector<int> order;     ///< Those that were reached, each after its `previous`.
};

/// Dijkstra's search. A seed is a cost and a voxel; `cost_of(voxel)` is that of a unit of distance into it. It goes
/// no further than a voxel that would cost `most_cost_at(voxel)`.
Geodesics find_geodesics(const Volume& volume, const std::vector<std::pair<float, int>>& seeds, const auto& cost_of,
                         const auto& most_cost_at) {
    Geodesics paths{std::vector(volume.count(), Geodesics::unreached), std::vector(volume.count(), -1)};
    std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> queue;
    const auto offer = [&](float cost, int voxel, int from) {
        if (cost >= paths.cost[voxel] || cost >= most_cost_at(voxel)) return;
        paths.cost[voxel] = cost;
        paths.previous[voxel] = from;
        queue.emplace(cost, voxel);
    };
    for (const auto& [cost, voxel] : seeds) offer(cost, voxel, -1);
    while (!queue.empty()) {
        const auto [cost, voxel] = queue.top();
        queue.pop();
        if (cost > paths.cost[voxel]) continue;
        paths.order.push_back(voxel);
        volume.for_neighbours(voxel, [&](int other, float distance) {
            if (paths.cost[other] > cost) offer(cost + (distance * cost_of(other)), other, voxel);
        });
    }
    return paths;
}

}  // namespace shipshape
