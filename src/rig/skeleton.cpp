#include "rig/skeleton.h"

#include <algorithm>

#include "base/error.h"
#include "rig/arms.h"
#include "rig/legs.h"

namespace shipshape {
namespace {

using namespace mixamo;

constexpr const char* marking_remedy =
    "if it is a figure on two legs, mark a shoulder and its wrist, as LeftArm and LeftHand, with --mark JOINT@X,Y,Z";

[[noreturn]] void refuse_figure(const std::string& cause, const std::string& remedy = marking_remedy) {
    throw Error({"", "not-humanoid", "it cannot be rigged: " + cause, remedy});
}

std::optional<Vec3> mark_of(const Marks& marks, int joint) {
    const auto found = marks.find(joint);
    return found == marks.end() ? std::nullopt : std::optional(found->second);
}

void refuse_other_shapes(const Volume& volume, double asymmetry) {
    Vec3 sum = Vec3::Zero();
    Vec3 squares = Vec3::Zero();
    double mass = 0;
    for (int voxel = 0; voxel < volume.count(); ++voxel) {
        // Weapons and wings are thin, and count for little.
        const double weight = std::min(volume.depth(voxel), 0.04);
        sum += weight * volume.center(voxel);
        squares += weight * volume.center(voxel).cwiseAbs2();
        mass += weight;
    }
    const Vec3 variance = squares / mass - (sum / mass).cwiseAbs2();
    if (variance.z() > 0.7 * variance.y()) {
        refuse_figure(
            "its body is about as long as it is tall, as that of a quadruped or a prop is",
            R"(rig only figures on two legs; if this one lies down, name its up, as in --up +Z or "up": "+Z")");
    }
    if (std::sqrt(std::max(variance.z(), 0.0)) < 0.012)
        refuse_figure("it is as flat as a sign, so it seems to be a prop");
    if (asymmetry > 0.6) refuse_figure("its left and right are not alike, as they are in a T or an A pose");
}

/// Moves a limb's joints to their marks. One without a mark goes along with the joints on either side of it.
void pin_limb(Skeleton& skeleton, int root, int joint_count, const Marks& marks) {
    std::vector<Vec3> moves(joint_count, Vec3::Zero());
    for (int i = 0; i < joint_count; ++i) {
        if (const auto mark = mark_of(marks, root + i)) moves[i] = *mark - skeleton.joints[root + i];
    }
    for (int i = 1; i < joint_count; ++i) {
        if (i != 2 && !marks.contains(root + i)) moves[i] = i == 1 ? Vec3((moves[0] + moves[2]) / 2) : moves[i - 1];
    }
    for (int i = 0; i < joint_count; ++i) skeleton.joints[root + i] += moves[i];
}

void fit_arms(const Volume& volume, const Marks& marks, Skeleton& skeleton) {
    auto arms = find_arms(volume, {mark_of(marks, hand), mark_of(marks, sided(hand, 1))});
    for (const int side : {0, 1}) {
        for (const int marked : {side, 1 - side}) {
            const auto shoulder = mark_of(marks, sided(arm, marked));
            const auto wrist = mark_of(marks, sided(hand, marked));
            if (!shoulder || !wrist) continue;
            const Vec3 flip(marked == side ? 1 : -1, 1, 1);
            const FoundArm given = arm_between(volume, shoulder->cwiseProduct(flip), wrist->cwiseProduct(flip));
            if (!arms[side] || (arms[side]->joints[2] - given.joints[2]).norm() > (marked == side ? 0.08 : 0.25))
                arms[side] = given;
            break;
        }
        if (!arms[side]) {
            refuse_figure(arms[1 - side] ? "only one arm stands clear of the body"
                                         : "no arms stand clear of the body; they are fused to it, or it is a prop",
                          "make it again in a T or an A pose, or mark a shoulder and its wrist, as LeftArm and "
                          "LeftHand, with --mark JOINT@X,Y,Z");
        }
        std::ranges::copy(arms[side]->joints, skeleton.joints.begin() + sided(arm, side));
        std::fill_n(skeleton.confidence.begin() + sided(collar, side), 5, arms[side]->confidence);
        pin_limb(skeleton, sided(arm, side), 4, marks);
        skeleton.arm_radius += arms[side]->radius / 2;
    }
}

Vec3 between_sides(const Skeleton& skeleton, int left) {
    return (skeleton.joints[left] + skeleton.joints[sided(left, 1)]) / 2;
}

/// Returns the height at which they part.
double fit_legs(const Volume& volume, const Marks& marks, Skeleton& skeleton) {
    std::optional<double> hips_y;
    if (marks.contains(hips)) hips_y = 0.93 * marks.at(hips).y();
    for (const int side : {1, 0}) {
        if (const auto mark = mark_of(marks, sided(thigh, side))) hips_y = mark->y();
    }
    const std::optional<FoundLegs> legs = find_legs(volume, between_sides(skeleton, arm), hips_y);
    if (!legs)
        refuse_figure("it does not stand on two legs", "rig only figures on two legs, with both feet on the ground");
    const double shown = legs->crotch_y / legs->joints[0][0].y();
    skeleton.are_legs_hidden = shown < 0.4;
    skeleton.leg_radius = legs->radius;
    for (const int side : {0, 1}) {
        std::ranges::copy(legs->joints[side], skeleton.joints.begin() + sided(thigh, side));
        skeleton.confidence[sided(thigh, side)] = std::clamp(0.25 + (0.8 * shown), 0.3, 0.9);
        skeleton.confidence[sided(shin, side)] = std::clamp(0.3 + shown, 0.3, 0.85);
        std::fill_n(skeleton.confidence.begin() + sided(foot, side), 3, std::clamp(0.4 + (2 * shown), 0.4, 0.9));
        pin_limb(skeleton, sided(thigh, side), 5, marks);
    }
    return legs->crotch_y;
}

/// The deepest point of the plane of symmetry that is level with `guess`, and near it.
Vec3 deepest_near(const Volume& volume, const Vec3& guess) {
    Vec3 best(0, guess.y(), guess.z());
    const auto worth = [&](const Vec3& point) {
        return volume.depth_at(point) - (0.3 * std::abs(point.z() - guess.z()));
    };
    for (int i = -12; i <= 12; ++i) {
        const Vec3 point(0, guess.y(), guess.z() + (i * volume.step()));
        if (worth(point) > worth(best)) best = point;
    }
    return best;
}

/// Returns how much narrower the neck is than the head, from 0 to 1.
double fit_head(const Volume& volume, const Marks& marks, Skeleton& skeleton) {
    const Vec3 chest = between_sides(skeleton, arm);
    const auto section = [&](const Vec3& at) {
        return (volume.run(at, Vec3::UnitX()) + volume.run(at, -Vec3::UnitX())) *
               (volume.run(at, Vec3::UnitZ()) + volume.run(at, -Vec3::UnitZ()));
    };
    std::vector<Vec3> axis{deepest_near(volume, chest + Vec3(0, 0.02, 0))};
    while (axis.back().y() < 1 && (volume.depth_at(axis.back()) > 0 || axis.back().y() < chest.y() + 0.1))
        axis.push_back(deepest_near(volume, axis.back() + Vec3(0, volume.step(), 0)));
    const auto lowest = std::span(axis).first(
        std::clamp<std::size_t>(axis.size() / 2, 1, static_cast<std::size_t>(0.11 / volume.step())));
    const auto narrowest = std::ranges::min_element(lowest, {}, section);
    const double widest =
        section(*std::ranges::max_element(std::span(axis).subspan(narrowest - lowest.begin()), {}, section));
    const auto at = [&](int joint, const Vec3& found) {
        skeleton.joints[joint] = mark_of(marks, joint).value_or(found);
    };
    at(head, *narrowest + Vec3(0, 0.015, 0));
    at(neck, (skeleton.joints[head] + deepest_near(volume, chest)) / 2);
    at(head_top, {0, std::max(axis.back().y(), skeleton.joints[head].y() + 0.03), axis[axis.size() * 2 / 3].z()});
    const double narrowing = widest > 0 ? 1 - std::sqrt(section(*narrowest) / widest) : 0;
    std::fill_n(skeleton.confidence.begin() + neck, 3, std::min(0.55 + narrowing, 0.9));
    return narrowing;
}

/// Returns the share of the spine that is inside the volume.
double fit_spine(const Volume& volume, const Marks& marks, Skeleton& skeleton) {
    const Vec3 chest = between_sides(skeleton, arm);
    const Vec3 pelvis = mark_of(marks, hips).value_or(0.88 * between_sides(skeleton, thigh) + 0.12 * chest);
    for (int joint = hips; joint <= spine2; ++joint) {
        const Vec3 straight = pelvis + (chest - pelvis) * 0.27 * joint;
        skeleton.joints[joint] = mark_of(marks, joint).value_or((straight + deepest_near(volume, straight)) / 2);
        skeleton.confidence[joint] = (skeleton.confidence[thigh] + skeleton.confidence[arm]) / 2;
    }
    for (const int side : {0, 1}) {
        const Vec3 inner = 0.4 * skeleton.joints[neck] + 0.6 * chest;
        skeleton.joints[sided(collar, side)] =
            mark_of(marks, sided(collar, side)).value_or(0.7 * inner + 0.3 * skeleton.joints[sided(arm, side)]);
    }
    double inside = 0;
    for (int i = 0; i < 20; ++i)
        inside += volume.depth_at(deepest_near(volume, pelvis + (chest - pelvis) * i / 20)) > 0 ? 0.05 : 0;
    return inside;
}

/// Sails, shades and posts can pass for arms until the whole is looked at.
void refuse_false_arms(const Volume& volume, const Skeleton& skeleton) {
    const Vec3 trunk = between_sides(skeleton, arm) - between_sides(skeleton, thigh);
    if (std::abs(trunk.z()) > std::max(0.12, 0.7 * trunk.y()))
        refuse_figure("what sticks out of it is not at its sides, so it seems to be a prop");
    const auto is_limb = [&](int side) {
        const int upper = sided(arm, side);
        const bool is_round = std::ranges::any_of(std::array{0.5, 1.0, 1.5, 2.0}, [&](double place) {
            const int bone = upper + static_cast<int>(place);
            const Vec3 point = skeleton.joints[bone] + std::fmod(place, 1) * skeleton.bone(bone);
            const Vec3 along = skeleton.bone(bone).normalized();
            double widest = 0;
            for (int turn = 0; turn < 16; ++turn)
                widest = std::max(
                    widest, volume.run(point, Eigen::AngleAxisd(radians(22.5 * turn), along) * along.unitOrthogonal()));
            return widest < std::min(0.03 + (4 * volume.depth_at(point)), 0.14) &&
                   volume.depth_at(point) > 0.6 * volume.step();
        });
        return is_round && skeleton.joints[upper + 3].y() > 0.3 * skeleton.joints[sided(thigh, side)].y() &&
               (skeleton.joints[upper + 3] - skeleton.joints[upper]).norm() > 0.15;
    };
    if (!is_limb(0) && !is_limb(1))
        refuse_figure("what sticks out of it is not shaped like arms, so it seems to be a prop");
}

}  // namespace

Skeleton fit_skeleton(const Volume& volume, double asymmetry, const Marks& marks) {
    const bool is_vouched_for = std::ranges::any_of(std::array{0, 1}, [&](int side) {
        return marks.contains(sided(arm, side)) && marks.contains(sided(hand, side));
    });
    if (!is_vouched_for) refuse_other_shapes(volume, asymmetry);
    Skeleton skeleton;
    fit_arms(volume, marks, skeleton);
    const double crotch_y = fit_legs(volume, marks, skeleton);
    const double narrowing = fit_head(volume, marks, skeleton);
    const double spine_inside = fit_spine(volume, marks, skeleton);
    if (!is_vouched_for) {
        refuse_false_arms(volume, skeleton);
        const double trunk = between_sides(skeleton, arm).y() - between_sides(skeleton, thigh).y();
        if (spine_inside < 0.7 || skeleton.joints[thigh].x() > trunk)
            refuse_figure("it has no trunk between its limbs");
        if (crotch_y < 0.03 && (narrowing < 0.03 || std::abs(skeleton.joints[foot].x()) < 0.04))
            refuse_figure("it shows no two legs, so it seems to be a prop");
    }
    for (int joint = 0; joint < count; ++joint) {
        if (!is_end(joint) && skeleton.bone(joint).norm() < 1e-3) {
            fail(name(joint) + " and " + name(joint + 1) + " are at one place",
                 "mark them apart, with --mark JOINT@X,Y,Z");
        }
        const bool is_outside =
            !is_end(joint) && unsided(joint) != toes && volume.depth_at(skeleton.joints[joint]) == 0;
        double& confidence = skeleton.confidence[joint];
        confidence = marks.contains(joint) ? 1 : confidence * (is_outside ? 0.5 : 1) * std::min(1.0, 1.2 - asymmetry);
    }
    return skeleton;
}

}  // namespace shipshape
