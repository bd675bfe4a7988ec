// The branches of a curve skeleton, as in TEASAR (Sato et al. 2000), judged by how much each is like an arm.
#include "rig/arms.h"

#include <algorithm>
#include <ranges>

#include "platform/threads.h"
#include "rig/legs.h"

namespace shipshape {
namespace {

// As shares of the way from the shoulder to the fingertips.
constexpr double elbow_share = 0.38;
constexpr double wrist_share = 0.72;

// As shares of the way from the spine to the fingertips.
constexpr double least_shoulder_share = 0.18;
constexpr double most_shoulder_share = 0.27;

// As shares of the height.
constexpr double least_branch = 0.04;
constexpr double least_free_arm = 0.12;
constexpr double lowest_hand = 0.1;

constexpr std::size_t most_branches = 400;

/// A line through the middle of the volume, with a point at each `step`.
class CenterLine {
public:
    CenterLine(const std::vector<Vec3>& corners, double step) : step_(step), points_{corners.front()} {
        double ahead = step;
        for (std::size_t i = 1; i < corners.size(); ++i) {
            const Vec3 way = corners[i] - corners[i - 1];
            while (ahead <= way.norm()) {
                points_.emplace_back(corners[i - 1] + ahead * way.normalized());
                ahead += step;
            }
            ahead -= way.norm();
        }
    }

    [[nodiscard]] int last() const { return static_cast<int>(points_.size()) - 1; }
    [[nodiscard]] int steps(double length) const { return static_cast<int>(std::lround(length / step_)); }
    [[nodiscard]] const Vec3& at(int i) const { return points_[std::clamp(i, 0, last())]; }
    [[nodiscard]] Vec3 at_share(double share) const { return at(static_cast<int>(std::lround(share * last()))); }
    [[nodiscard]] Vec3 ahead(int i, double length) const { return at(i + steps(length)) - at(i); }
    [[nodiscard]] double bend_deg(int i, double before, double after) const {
        return angle_deg(-ahead(i, -before), ahead(i, after));
    }

    [[nodiscard]] double mean_depth(const Volume& volume, int from, int to) const {
        double sum = 0;
        for (int i = from; i <= to; ++i) sum += volume.depth_at(at(i));
        return sum / (to - from + 1);
    }

    [[nodiscard]] double distance_to(const Vec3& point) const {
        return (std::ranges::min(points_, {}, [&](const Vec3& own) { return (own - point).norm(); }) - point).norm();
    }

    /// From `start`, by way of its own points from `from` to `to`, to `end`.
    [[nodiscard]] CenterLine part(const Vec3& start, int from, int to, const Vec3& end) const {
        std::vector<Vec3> corners{start};
        for (int i = from; i <= to; ++i) corners.push_back(at(i));
        corners.push_back(end);
        return {corners, step_};
    }

private:
    double step_;
    std::vector<Vec3> points_;
};

int trunk_voxel(const Volume& volume) {
    return std::ranges::max(std::views::iota(0, volume.count()), {}, [&](int voxel) {
        const Vec3 place = volume.center(voxel);
        return volume.depth(voxel) - std::abs(place.x()) - (0.5 * std::max(0.0, std::abs(place.y() - 0.5) - 0.08));
    });
}

/// From the trunk to the end of each thing that sticks out, the longest first.
std::vector<CenterLine> find_branches(const Volume& volume) {
    const auto cost_of = [&](int voxel) {
        const auto thinness = static_cast<float>(volume.step() / (volume.depth(voxel) + (volume.step() / 2)));
        return thinness * thinness * thinness;
    };
    const Geodesics paths =
        find_geodesics(volume, {{0, trunk_voxel(volume)}}, cost_of, [](int /*voxel*/) { return Geodesics::unreached; });
    // For each voxel, the furthest one whose path leads through it.
    std::vector<std::pair<double, int>> furthest(volume.count(), {0, -1});
    std::vector<std::pair<double, int>> tips;
    for (const int voxel : std::views::reverse(paths.order)) {
        if (furthest[voxel].second < 0) furthest[voxel].second = voxel;
        const int before = paths.previous[voxel];
        std::pair branch = furthest[voxel];
        if (before >= 0) {
            branch.first += (volume.center(voxel) - volume.center(before)).norm();
            if (branch > furthest[before]) std::swap(branch, furthest[before]);
        }
        if (branch.first > volume.depth(before) + least_branch) tips.push_back(branch);
    }
    std::ranges::sort(tips, std::greater());
    std::vector<CenterLine> lines;
    for (const auto& [length, tip] : tips | std::views::take(most_branches)) {
        std::vector<Vec3> corners;
        for (int voxel = tip; voxel >= 0; voxel = paths.previous[voxel]) corners.push_back(volume.center(voxel));
        std::ranges::reverse(corners);
        for (int pass = 0; pass < 8; ++pass) {
            for (std::size_t i = 1; i + 1 < corners.size(); ++i)
                corners[i] = (corners[i - 1] + 2 * corners[i] + corners[i + 1]) / 4;
        }
        lines.emplace_back(corners, volume.step());
    }
    return lines;
}

/// The part that has left the trunk's middle, up to anything thinner that leads off at an angle, as a weapon does.
CenterLine outer_part(const Volume& volume, const CenterLine& line) {
    int start = line.last();
    while (start > 0 && std::abs(line.at(start).x()) > std::max(0.02, 0.5 * volume.depth_at(line.at(start)))) --start;
    const auto bend_deg = [&](int i) { return line.bend_deg(i, 0.12, 0.08); };
    for (int i = start + line.steps(0.2); i + line.steps(0.03) < line.last(); ++i) {
        const int beyond = std::min(line.last(), i + line.steps(0.15));
        if (bend_deg(i) < 55 || bend_deg(i + 1) > bend_deg(i) ||
            line.mean_depth(volume, i + 2, beyond) > 0.8 * line.mean_depth(volume, i - line.steps(0.1), i))
            continue;
        const Vec3 along = -line.ahead(i, -0.12).normalized();
        return line.part(line.at(start), start, i, line.at(i) + std::min(volume.run(line.at(i), along), 0.06) * along);
    }
    return line.part(line.at(start), start, line.last(), line.at(line.last()));
}

/// Across a limb, toward the flank.
Vec3 underside(const CenterLine& line, int i) {
    const Vec3 along = line.ahead(std::min(i, line.last() - line.steps(0.06)), 0.08);
    return std::copysign(1.0, line.at(i).x()) * Vec3(along.y(), -along.x(), 0).normalized();
}

/// The first point that is clear of the trunk.
int find_armpit(const Volume& volume, const CenterLine& line) {
    const auto is_clear = [&](int i) {
        const double depth = volume.depth_at(line.at(i));
        const Vec3 under = underside(line, i);
        const double run = volume.run(line.at(i), under, 0.3 * depth);
        return run < (1.6 * depth) + 0.035 && std::abs((line.at(i) + run * under).x()) > 0.03;
    };
    const auto swells = [&](int i) {
        return volume.depth_at(line.at(i)) > (1.5 * line.mean_depth(volume, i, line.last() * 3 / 4)) + volume.step();
    };
    int armpit = line.last() / 2;
    if (!is_clear(armpit)) {
        while (armpit < line.last() && !is_clear(armpit)) ++armpit;
        return armpit;
    }
    while (armpit > 0 && is_clear(armpit - 1) && !swells(armpit - 1)) --armpit;
    return armpit;
}

/// Up to the surface, or to the crease under a head that rests on it.
double flesh_above(const Volume& volume, const Vec3& point) {
    const auto depth = [&](int layer) { return volume.depth_at(point + Vec3(0, layer * volume.step(), 0)); };
    int thinnest = 0;
    for (int layer = 1; layer * volume.step() < 0.16 && depth(layer - 1) > 0; ++layer) {
        if (depth(layer) < depth(thinnest)) thinnest = layer;
    }
    return thinnest * volume.step();
}

/// From the shoulder on. That is where the upper arm's axis passes over the armpit, unless the arm turns a corner
/// outside the trunk, as a robot's does.
CenterLine from_shoulder(const Volume& volume, const CenterLine& line, int armpit) {
    const Vec3 tip = line.at(line.last());
    const double radius = line.mean_depth(volume, armpit, armpit + line.steps(0.06));
    const double reach = std::abs(line.at(armpit).x()) + ((line.last() - armpit) * volume.step());
    // An arm that hangs close merges with the trunk well under its shoulder.
    const auto raised = [&](const Vec3& shoulder, int first) {
        const double steepness = std::clamp(-2 * line.ahead(first, 0.12).normalized().y(), 0.0, 1.0);
        const double rise =
            std::lerp(0.25 * radius, std::max(0.0, flesh_above(volume, shoulder) - std::min(1.2 * radius, 0.06) - 0.01),
                      steepness);
        return line.part(shoulder + Vec3(0, rise, 0), first, line.last(), tip);
    };
    int corner = armpit;
    const auto drop_deg = [&](int i) {
        const bool turns_down =
            line.ahead(i, -0.06).normalized().y() < 0.4 && line.ahead(i, 0.08).normalized().y() < -0.4;
        return turns_down ? line.bend_deg(i, 0.06, 0.08) : 0;
    };
    for (int i = armpit; i < armpit + line.steps(0.15 * reach); ++i) {
        if (drop_deg(i) > drop_deg(corner)) corner = i;
    }
    if (drop_deg(corner) > 40) return raised(line.at(corner), corner + line.steps(0.02));

    const double shoulder_x = std::clamp(std::abs((line.at(armpit) + radius * underside(line, armpit)).x()),
                                         least_shoulder_share * reach, most_shoulder_share * reach);
    // Near the trunk, the line dips toward the middle of the chest.
    int first = armpit + line.steps(0.02 + (radius / 2));
    while (first < line.last() && std::abs(line.at(first).x()) < shoulder_x) ++first;
    const Vec3 inward = -volume.step() * line.ahead(first, 0.12).cwiseProduct(Vec3(1, 1, 0.5)).normalized();
    Vec3 shoulder = line.at(first);
    double deepest = 0;
    for (int i = 0; i < line.steps(0.2) && std::abs((shoulder + inward / 2).x()) > shoulder_x; ++i) {
        deepest = std::max(deepest, volume.depth_at(shoulder));
        if (volume.depth_at(shoulder + inward) < (0.85 * deepest) - (volume.step() / 2)) break;
        shoulder += inward;
    }
    return raised(shoulder, first);
}

struct ArmCandidate {
    CenterLine line;
    double radius = 0;
    double merit = 0;
};

double falling_off(double value, double fine, double hopeless) {
    return std::clamp((hopeless - value) / (hopeless - fine), 0.0, 1.0);
}

/// Wings are thin and behind, horns and ears point up, and legs begin low.
std::optional<ArmCandidate> judge_branch(const Volume& volume, const CenterLine& branch) {
    const CenterLine outer = outer_part(volume, branch);
    if (outer.last() < outer.steps(least_free_arm) || outer.at(outer.last()).y() < lowest_hand) return std::nullopt;
    const int armpit = find_armpit(volume, outer);
    const double free = (outer.last() - armpit) * volume.step();
    if (free < least_free_arm) return std::nullopt;
    ArmCandidate arm{from_shoulder(volume, outer, armpit),
                     outer.mean_depth(volume, armpit, (armpit + 3 * outer.last()) / 4)};
    const Vec3 shoulder = arm.line.at(0);
    const Vec3 span = arm.line.at(arm.line.last()) - shoulder;
    const Vec3 along = span.normalized();
    arm.merit = std::min(span.norm(), free + 0.05) * std::min(arm.radius, 0.03) *
                std::sqrt(std::abs(shoulder.x() + span.x())) * falling_off(along.y(), 0.2, 0.65) *
                falling_off(-along.z(), 0.2, 0.7) * falling_off(along.z(), 0.6, 1) *
                falling_off(shoulder.y(), 0.86, 0.95) * falling_off(-shoulder.y(), -0.42, -0.28) *
                falling_off(arm.radius / free, 0.3, 0.5);
    return arm.merit > 0 ? std::optional(std::move(arm)) : std::nullopt;
}

FoundArm to_arm(const ArmCandidate& candidate, double length_share, double confidence) {
    const auto at = [&](double share) { return candidate.line.at_share(share * length_share); };
    return {{at(0), at(elbow_share), at(wrist_share), at(1)}, candidate.radius, confidence};
}

FoundArm mirrored_arm(FoundArm arm) {
    for (Vec3& joint : arm.joints) joint = mirror_image(joint);
    return arm;
}

bool lies_inside(const Volume& volume, const FoundArm& arm) {
    return std::ranges::all_of(std::span(arm.joints).first(3),
                               [&](const Vec3& joint) { return volume.depth_at(joint) > 0; });
}

/// Arms that are nearly mirror images become exactly so. Where they are not, one may have been misled by what it holds.
void reconcile(const Volume& volume, std::optional<FoundArm>& left, std::optional<FoundArm>& right) {
    if (!left && !right) return;
    double apart = 1;
    if (left && right) {
        apart = 0;
        for (int i = 0; i < 3; ++i) apart = std::max(apart, (left->joints[i] - mirror_image(right->joints[i])).norm());
    }
    if (apart < 0.035) {
        for (int i = 0; i < 4; ++i) left->joints[i] = (left->joints[i] + mirror_image(right->joints[i])) / 2;
        right = mirrored_arm(*left);
        return;
    }
    const auto rank = [&](const std::optional<FoundArm>& arm) {
        if (!arm || !lies_inside(volume, mirrored_arm(*arm))) return 0.0;
        return std::abs(arm->joints[3].x()) * (arm->joints[3] - arm->joints[0]).normalized().head<2>().norm();
    };
    for (std::optional<FoundArm>* arm : {&left, &right}) {
        if (*arm) (*arm)->confidence *= 0.75;
    }
    if (rank(left) > rank(right)) {
        right = mirrored_arm(*left);
    } else if (rank(right) > 0) {
        left = mirrored_arm(*right);
    }
}

}  // namespace

std::array<std::optional<FoundArm>, 2> find_arms(const Volume& volume,
                                                 const std::array<std::optional<Vec3>, 2>& wrists) {
    std::array<std::vector<ArmCandidate>, 2> candidates;
    std::vector<Vec3> legs;
    std::vector<CenterLine> branches;
    in_parallel({[&] { branches = find_branches(volume); }, [&] { legs = leg_axes(volume); }});
    const auto is_in_leg = [&](const Vec3& point) {
        return std::ranges::any_of(
            legs, [&](const Vec3& axis) { return (axis - point).norm() < volume.depth_at(axis) + volume.step(); });
    };
    for (const CenterLine& branch : branches) {
        std::optional<ArmCandidate> arm = judge_branch(volume, branch);
        if (!arm || is_in_leg(arm->line.at_share(0.5)) || is_in_leg(arm->line.at_share(0.75))) continue;
        const int side = arm->line.at(0).x() > 0 ? 0 : 1;
        if (!wrists[side] || arm->line.distance_to(*wrists[side]) < arm->radius + 0.05)
            candidates[side].push_back(std::move(*arm));
    }
    int shortest = std::numeric_limits<int>::max();
    for (std::vector<ArmCandidate>& own : candidates) {
        std::ranges::stable_sort(own, std::greater(), &ArmCandidate::merit);
        if (!own.empty()) shortest = std::min(shortest, own.front().line.last());
    }
    std::array<std::optional<FoundArm>, 2> arms;
    for (const int side : {0, 1}) {
        if (candidates[side].empty()) continue;
        const ArmCandidate& best = candidates[side].front();
        const auto rival = std::ranges::find_if(candidates[side], [&](const ArmCandidate& other) {
            return best.line.distance_to(other.line.at_share(0.4)) > best.radius + 0.04;
        });
        const double doubt = rival == candidates[side].end() ? 0 : rival->merit / best.merit;
        // An arm that is much longer than the other holds something.
        const double share = static_cast<double>(shortest) / best.line.last();
        arms[side] = to_arm(best, share < 0.88 && share > 0.4 ? share : 1, 0.95 - (0.7 * doubt * doubt));
    }
    reconcile(volume, arms[0], arms[1]);
    return arms;
}

FoundArm arm_between(const Volume& volume, const Vec3& shoulder, const Vec3& wrist) {
    const auto at = [&](double share) { return Vec3(shoulder + (wrist - shoulder) * share / wrist_share); };
    return {{shoulder, at(elbow_share), wrist, at(1)}, std::clamp(volume.depth_at(at(0.6)), 0.015, 0.06), 0.7};
}

}  // namespace shipshape
