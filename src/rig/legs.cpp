#include "rig/legs.h"

#include <algorithm>

#include "contract/mixamo.h"

namespace shipshape {
namespace {

/// The hips' height as a share of the shoulders', in people. A figure with a big head gives up more of its legs than of
/// its trunk, which is seldom shorter than this share of the height.
constexpr double usual_hips_share = 0.63;
constexpr double least_trunk = 0.21;

/// The thickest column that rises from the ground on one side, with a point for each layer of voxels.
class LegColumn {
public:
    /// Viterbi's algorithm. The plane of symmetry counts as a surface, so that legs that touch are still two.
    LegColumn(const Volume& volume, int side, double top_y, std::optional<double> near_z) : volume_(volume) {
        const double step = volume.step();
        const int columns = 1 + static_cast<int>(std::min(0.4, volume.bounds().sizes().x()) / step);
        const int rows = static_cast<int>(volume.bounds().sizes().z() / step) + 2;
        const double first_z = step * std::floor(volume.bounds().min().z() / step);
        const auto place = [&](int layer, int i) {
            const int row = i / columns;
            return Vec3(mixamo::sign_of(side) * step * (1 + (i % columns)), step * layer, first_z + (step * row));
        };
        std::vector<double> worth(static_cast<std::size_t>(columns) * rows);
        std::vector<std::vector<int>> below(static_cast<std::size_t>(top_y / step) + 1, std::vector<int>(worth.size()));
        for (int layer = 0; layer < std::ssize(below); ++layer) {
            const std::vector<double> before = worth;
            for (int i = 0; i < std::ssize(worth); ++i) {
                worth[i] = std::numeric_limits<double>::lowest();
                for (int way = 0; way < 9; ++way) {
                    const int x = (i % columns) + (way % 3) - 1;
                    const int z = (i / columns) + (way / 3) - 1;
                    if (x < 0 || x >= columns || z < 0 || z >= rows) continue;
                    const double carried = before[(z * columns) + x] - (way == 4 ? 0 : way % 2 == 1 ? 0.03 : 0.045);
                    if (carried <= worth[i]) continue;
                    worth[i] = carried;
                    below[layer][i] = (z * columns) + x;
                }
                const Vec3 point = place(layer, i);
                const double radius = radius_at(point);
                worth[i] += radius > 0 ? std::sqrt(radius) - (near_z ? 0.25 * std::abs(point.z() - *near_z) : 0) : -0.3;
            }
        }
        points_.resize(below.size());
        auto i = static_cast<int>(std::ranges::max_element(worth) - worth.begin());
        for (auto layer = static_cast<int>(below.size()) - 1; layer >= 0; i = below[layer--][i])
            points_[layer] = place(layer, i);
    }

    /// The mean over a few layers.
    [[nodiscard]] Vec3 at(double y) const {
        Vec3 sum = Vec3::Zero();
        for (int shift = -2; shift <= 2; ++shift) sum += layer_at(y + (shift * volume_.step()));
        return {sum.x() / 5, y, sum.z() / 5};
    }

    [[nodiscard]] double radius(double from_y, double to_y) const {
        double sum = 0;
        for (int i = 0; i < 8; ++i) sum += radius_at(layer_at(std::lerp(from_y, to_y, i / 7.0)));
        return sum / 8;
    }

    [[nodiscard]] bool stands() const {
        const auto is_solid = [&](const Vec3& point) { return volume_.depth_at(point) > 0; };
        return radius(0.02, 0.06) > 0 && std::ranges::count_if(points_, is_solid) > std::ssize(points_) * 3 / 4;
    }

    /// How far the foot reaches behind the ankle and before it.
    [[nodiscard]] std::pair<double, double> foot_reach(double ankle_y) const {
        const Vec3 ankle = at(ankle_y);
        std::pair<double, double> reach;
        for (const double y : {0.012, 0.028}) {
            const Vec3 sole = at(y);
            const double shift = sole.z() - ankle.z();
            reach.first = std::max(reach.first, volume_.run(sole, -Vec3::UnitZ()) - shift);
            reach.second = std::max(reach.second, volume_.run(sole, Vec3::UnitZ()) + shift);
        }
        return reach;
    }

private:
    [[nodiscard]] double radius_at(const Vec3& point) const {
        return std::min(volume_.depth_at(point), std::abs(point.x()));
    }
    [[nodiscard]] const Vec3& layer_at(double y) const {
        return points_[std::clamp<std::ptrdiff_t>(std::lround(y / volume_.step()), 0, std::ssize(points_) - 1)];
    }

    const Volume& volume_;
    std::vector<Vec3> points_;
};

/// The highest place where it is much thinner between the legs than in them.
double find_crotch(const Volume& volume, const LegColumn& left, const LegColumn& right, double top_y) {
    for (int layer = static_cast<int>(top_y / volume.step()); layer > 0; --layer) {
        const double y = layer * volume.step();
        const Vec3 between(0, y, (left.at(y).z() + right.at(y).z()) / 2);
        if (volume.depth_at(between) < 0.4 * std::min(volume.depth_at(left.at(y)), volume.depth_at(right.at(y))))
            return y;
    }
    return 0;
}

/// The hips are a thigh's radius above the crotch. Far below their usual height, that is only a hem.
double hips_height(double crotch_y, double thigh_radius, double shoulders_y) {
    const double usual = std::min(usual_hips_share * shoulders_y, shoulders_y - least_trunk);
    const double seen = crotch_y + std::max(thigh_radius, 0.03);
    if (seen > usual) return std::min(seen, 0.75 * shoulders_y);
    return std::lerp(seen, usual, std::clamp((usual - seen) / 0.08, 0.0, 1.0));
}

}  // namespace

std::optional<FoundLegs> find_legs(const Volume& volume, const Vec3& chest, std::optional<double> hips_y) {
    const double top_y = std::max(0.72 * chest.y(), hips_y.value_or(0.1));
    const std::array<LegColumn, 2> columns{{{volume, 0, top_y, chest.z()}, {volume, 1, top_y, chest.z()}}};
    if (!columns[0].stands() || !columns[1].stands()) return std::nullopt;
    const auto radius = [&](double from_y, double to_y) {
        return std::min(columns[0].radius(from_y, to_y), columns[1].radius(from_y, to_y));
    };
    FoundLegs legs{.crotch_y = find_crotch(volume, columns[0], columns[1], top_y)};
    const double hip_y =
        hips_y.value_or(hips_height(legs.crotch_y, radius(0.7 * legs.crotch_y, legs.crotch_y), chest.y()));
    const double ankle_y = std::min(std::clamp(0.035 + (0.7 * radius(0.06, 0.12)), 0.045, 0.085), 0.3 * hip_y);
    legs.radius = radius(0.3 * hip_y, 0.8 * hip_y);
    for (const int side : {0, 1}) {
        const LegColumn& column = columns[side];
        const Vec3 ankle = column.at(ankle_y + 0.015) - Vec3(0, 0.015, 0);
        const double toes = std::clamp(column.foot_reach(ankle_y + 0.015).second, 0.03, 0.2);
        const Vec3 sole(column.at(0.02).x(), 0.25 * ankle_y, ankle.z());
        // In the pelvis the column drifts to the middle, and the leg does not.
        Vec3 hip = column.at(hip_y);
        const double thigh_x = std::abs(column.at(std::max(0.8 * hip_y, std::min(legs.crotch_y - 0.04, hip_y))).x());
        hip.x() = std::copysign(std::max(1.1 * std::abs(hip.x()), 0.9 * thigh_x), hip.x());
        // The flesh of a buttock and of a calf is behind the bone.
        const Vec3 ahead(0, 0, 0.3 * legs.radius);
        legs.joints[side] = {hip + ahead, column.at(std::lerp(ankle_y, hip_y, 0.48)) + ahead, ankle,
                             sole + Vec3(0, 0, 0.62 * toes), sole + Vec3(0, 0, toes)};
    }
    for (std::size_t i = 0; i < legs.joints[0].size(); ++i) {
        Vec3& left = legs.joints[0][i];
        Vec3& right = legs.joints[1][i];
        if (i > 0 && (left - mirror_image(right)).norm() > 0.03) continue;
        left = (left + mirror_image(right)) / 2;
        right = mirror_image(left);
    }
    return legs;
}

std::vector<Vec3> leg_axes(const Volume& volume) {
    constexpr double top_y = 0.45;
    std::vector<Vec3> points;
    for (const int side : {0, 1}) {
        const LegColumn column(volume, side, top_y, std::nullopt);
        for (int layer = 0; layer * volume.step() < top_y; ++layer) points.push_back(column.at(layer * volume.step()));
    }
    return points;
}

std::optional<double> toe_lead(const Volume& volume) {
    constexpr double shin_y = 0.11;
    const std::array<LegColumn, 2> columns{{{volume, 0, 0.2, std::nullopt}, {volume, 1, 0.2, std::nullopt}}};
    // Under a robe or a belly, what reaches out along the ground is as likely to be a train or a tail.
    if (find_crotch(volume, columns[0], columns[1], 0.15) < 0.05) return std::nullopt;
    double lead = 0;
    for (const LegColumn& column : columns) {
        const auto [behind, before] = column.foot_reach(shin_y);
        const Vec3 sole = column.at(0.02);
        const auto thickness = [&](const Vec3& at) {
            return volume.run(at, Vec3::UnitZ()) + volume.run(at, -Vec3::UnitZ());
        };
        // A leg that only slants is no foot.
        const double longer = std::max(0.0, thickness(sole) - (2 * column.radius(shin_y, shin_y)));
        lead += std::clamp(before - behind, -longer, longer) / 2;
    }
    return lead;
}

}  // namespace shipshape
