#include "rig/volume.h"

#include <algorithm>
#include <deque>

#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr double voxels_per_height = 128;
constexpr double most_cells = 3e6;
constexpr double most_surface_samples = 6e7;

/// Empty cells all round, so that a voxel's neighbours are always in the grid.
constexpr int grid_margin = 2;

/// A cell is inside when no more than this many of its 26 lines of sight get out, as they do through a cuff.
constexpr int most_open_directions = 2;

std::vector<Eigen::Vector3i> lattice_directions() {
    std::vector<Eigen::Vector3i> directions;
    for (int i = 0; i < 27; ++i) {
        if (i != 13) directions.emplace_back((i % 3) - 1, ((i / 3) % 3) - 1, (i / 9) - 1);
    }
    return directions;
}

}  // namespace

Volume::Volume(const Surface& surface) {
    for (const Triangle& triangle : surface.triangles) {
        for (const std::uint32_t corner : triangle) bounds_.extend(surface.points[corner]);
    }
    step_ = std::max(1 / voxels_per_height, std::cbrt(bounds_.sizes().cwiseMax(0.1).prod() / most_cells));
    origin_ = step_ * ((bounds_.min() / step_).array().floor() - grid_margin);
    for (int axis = 0; axis < 3; ++axis)
        size_[axis] = static_cast<int>(std::ceil((bounds_.max()[axis] - origin_[axis]) / step_)) + grid_margin + 1;
    for (const Eigen::Vector3i& way : lattice_directions())
        neighbours_.emplace_back(way.dot(Eigen::Vector3i(strides().data())), step_ * way.cast<double>().norm());
    Flags solid = touched_cells(surface);
    fill_enclosed(solid);
    bridge_gaps(solid);
    voxels_.assign(solid.size(), -1);
    for (int cell = 0; cell < std::ssize(solid); ++cell) {
        if (solid[cell] == 0) continue;
        voxels_[cell] = count();
        cells_.push_back(cell);
    }
    measure_depths();
}

int Volume::cell_at(const Vec3& point) const {
    int cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
        const double place = ((point[axis] - origin_[axis]) / step_) + 0.5;
        if (std::isnan(place) || place < 0 || place >= size_[axis]) return -1;
        cell = (cell * size_[axis]) + static_cast<int>(place);
    }
    return cell;
}

int Volume::voxel_at(const Vec3& point) const {
    const int cell = cell_at(point);
    return cell < 0 ? -1 : voxels_[cell];
}

Vec3 Volume::center(int voxel) const {
    const int cell = cells_[voxel];
    const Eigen::Vector3i place(cell % size_[0], (cell / size_[0]) % size_[1], cell / strides()[2]);
    return origin_ + step_ * place.cast<double>();
}

int Volume::nearest_voxel(const Vec3& point, double reach) const {
    int nearest = voxel_at(point);
    if (nearest >= 0) return nearest;
    for (int voxel = 0; voxel < count(); ++voxel) {
        if (const double distance = (center(voxel) - point).norm(); distance < reach) {
            reach = distance;
            nearest = voxel;
        }
    }
    return nearest;
}

double Volume::run(const Vec3& from, const Vec3& direction, double least_depth) const {
    double length = 0;
    while (length < diagonal(bounds_) && depth_at(from + length * direction) > least_depth) length += step_ / 2;
    return length;
}

Volume::Flags Volume::touched_cells(const Surface& surface) const {
    // Sweeping from the sharpest corner takes few samples of a sliver.
    const auto sweep_of = [&](std::size_t triangle) {
        std::array<Vec3, 3> p = surface.corners(triangle);
        for (int turn = 0; turn < 2; ++turn) {
            if ((p[1] - p[2]).norm() > std::min((p[0] - p[1]).norm(), (p[0] - p[2]).norm()))
                std::ranges::rotate(p, p.begin() + 1);
        }
        return std::tuple(p, std::max((p[0] - p[1]).norm(), (p[0] - p[2]).norm()), (p[1] - p[2]).norm());
    };
    double swept = 0;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const auto [p, length, width] = sweep_of(triangle);
        swept += length * width / 2;
    }
    const double spacing = std::max(0.45 * step_, std::sqrt(swept / most_surface_samples));
    Flags touched(static_cast<std::size_t>(strides()[2]) * size_[2]);
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const auto [p, length, width] = sweep_of(triangle);
        const int rows = 1 + static_cast<int>(length / spacing);
        for (int row = 0; row <= rows; ++row) {
            const double share = static_cast<double>(row) / rows;
            const int columns = 1 + static_cast<int>(share * width / spacing);
            for (int column = 0; column <= columns; ++column)
                touched[cell_at(p[0] + share * (p[1] - p[0] + (p[2] - p[1]) * column / columns))] = 1;
        }
    }
    return touched;
}

void Volume::fill_enclosed(Flags& solid) const {
    const std::vector<Eigen::Vector3i> ways = lattice_directions();
    std::vector<Flags> is_blocked(ways.size(), Flags(solid.size()));
    parallel_for(ways.size(), [&](std::size_t i) {
        // A line of sight goes along one axis at a time, or it would slip between voxels that meet at an edge.
        const int along = ways[i].x();
        const int sideways = along + (ways[i].y() * size_[0]);
        const int offset = sideways + (ways[i].z() * strides()[2]);
        const auto inner = [&](int axis, int place) { return offset < 0 ? place : size_[axis] - 1 - place; };
        const int forward = offset < 0 ? 1 : -1;
        for (int z = 1; z + 1 < size_[2]; ++z) {
            for (int y = 1; y + 1 < size_[1]; ++y) {
                const int first = (inner(2, z) * strides()[2]) + (inner(1, y) * size_[0]) + inner(0, 1);
                const std::uint8_t* wall = &solid[first];
                std::uint8_t* sight = &is_blocked[i][first];
                for (int left = size_[0] - 2; left > 0; --left, wall += forward, sight += forward)
                    *sight = wall[along] | wall[sideways] | wall[offset] | sight[offset];
            }
        }
    });
    for (std::size_t cell = 0; cell < solid.size(); ++cell) {
        int open = 0;
        for (std::size_t i = 0; i < ways.size() && open <= most_open_directions; ++i) open += 1 - is_blocked[i][cell];
        if (open <= most_open_directions) solid[cell] = 1;
    }
}

// Spreads from one voxel, freely through the solid and at a cost through the air, and fills in the air that it crossed
// on the way to each piece.
void Volume::bridge_gaps(Flags& solid) const {
    constexpr int unseen = -2;
    constexpr int far = std::numeric_limits<int>::max();
    const auto is_in_margin = [&](int cell) {
        const std::array place{cell % size_[0], (cell / size_[0]) % size_[1], cell / strides()[2]};
        for (int axis = 0; axis < 3; ++axis) {
            if (place[axis] < grid_margin || place[axis] + grid_margin >= size_[axis]) return true;
        }
        return false;
    };
    auto left = std::ranges::count(solid, 1);
    std::vector<int> previous(solid.size(), unseen);
    std::vector<int> gap(solid.size(), far);
    std::deque<int> queue{static_cast<int>(std::ranges::find(solid, 1) - solid.begin())};
    gap[queue.front()] = 0;
    for (--left; left > 0 && !queue.empty();) {
        const int cell = queue.front();
        queue.pop_front();
        for (int way = 0; way < 6; ++way) {
            const int next = cell + (way < 3 ? strides()[way] : -strides()[way - 3]);
            const int wider = solid[next] == 1 ? 0 : gap[cell] + 1;
            if (wider >= gap[next] || is_in_margin(next)) continue;
            gap[next] = wider;
            previous[next] = cell;
            if (wider > 0) {
                queue.push_back(next);
                continue;
            }
            queue.push_front(next);
            --left;
            for (int air = cell; solid[air] == 0; air = previous[air]) solid[air] = 2;
        }
    }
}

// The exact transform of Saito and Toriwaki 1994, one axis at a time.
void Volume::measure_depths() {
    std::vector<int> squares(count(), std::numeric_limits<int>::max() / 2);
    for (const int stride : strides()) {
        const std::vector<int> before = squares;
        for (int voxel = 0; voxel < count(); ++voxel) {
            for (int away = 1; away * away < squares[voxel]; ++away) {
                for (const int other :
                     {voxels_[cells_[voxel] + (away * stride)], voxels_[cells_[voxel] - (away * stride)]})
                    squares[voxel] = std::min(squares[voxel], (away * away) + (other < 0 ? 0 : before[other]));
            }
        }
    }
    for (const int square : squares) depths_.push_back(static_cast<float>(step_ * (std::sqrt(square) - 0.5)));
}

}  // namespace shipshape
