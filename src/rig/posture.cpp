#include "rig/posture.h"

#include <algorithm>

namespace shipshape {
namespace {

Quat euler_turn(const Vec3& angles_deg) {
    return turn_about(Vec3::UnitY(), angles_deg.y()) * turn_about(Vec3::UnitX(), angles_deg.x()) *
           turn_about(Vec3::UnitZ(), angles_deg.z());
}

/// `turn`, and then the least that makes `bone` point along `direction`.
Quat aimed(const Quat& turn, const Vec3& bone, const Vec3& direction) {
    return shortest_turn(turn * bone.normalized(), direction.normalized()) * turn;
}

double value_at_share(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

bool is_on_arm(const Influences& influences) {
    const int kind = mixamo::unsided(influences.joints[0]);
    return kind >= mixamo::arm && kind <= mixamo::hand;
}

double clearing_angle_deg(const RiggedFigure& figure) {
    const Skeleton& skeleton = figure.skeleton;
    const Vec3& shoulder = skeleton.joints[mixamo::arm];
    const double length = (skeleton.joints[mixamo::hand_tip] - shoulder).norm();
    std::vector<double> angles_deg;
    for (std::size_t v = 0; v < figure.influences.size(); ++v) {
        const Vec3& point = figure.surface.points[v];
        const double drop = shoulder.y() - point.y();
        if (is_on_arm(figure.influences[v]) || drop < 0.4 * length || drop > length ||
            std::abs(point.z() - shoulder.z()) > 0.08)
            continue;
        angles_deg.push_back(std::atan2(std::abs(point.x()) + (1.2 * skeleton.arm_radius) - shoulder.x(), drop) /
                             radians(1));
    }
    return std::clamp(value_at_share(angles_deg, 0.98), 10.0, 55.0);
}

}  // namespace

Poser::Poser(const RiggedFigure& figure)
    : figure_(figure),
      skeleton_(figure.skeleton),
      leg_length_(skeleton_.bone(mixamo::thigh).norm() + skeleton_.bone(mixamo::shin).norm()),
      hanging_deg_(clearing_angle_deg(figure)) {
    std::vector<double> depths;
    for (std::size_t v = 0; v < figure.influences.size(); ++v) {
        if (!is_on_arm(figure.influences[v]))
            depths.push_back(figure.surface.points[v].z() - skeleton_.joints[mixamo::spine].z());
    }
    falls_forward_ = -value_at_share(depths, 0.01) > value_at_share(depths, 0.99) + 0.1;
}

void Poser::pose_arm(const Posture::Arm& arm, int side, FigurePose& pose) const {
    const int upper = mixamo::sided(mixamo::arm, side);
    const double sign = mixamo::sign_of(side);
    const Vec3 hanging = turn_about(Vec3::UnitZ(), sign * (hanging_deg_ + arm.lift_deg)) * -Vec3::UnitY();
    const Quat swing = pose.turns[mixamo::spine2] * turn_about(Vec3::UnitX(), -arm.swing_deg);
    const Quat lowered = aimed(Quat::Identity(), skeleton_.bone(upper), hanging);
    // The collarbone takes a little of the way down from a T pose.
    pose.turns[upper - 1] = pose.turns[mixamo::spine2] * Quat::Identity().slerp(0.1, lowered);
    pose.turns[upper] = swing * lowered;
    const Quat bend = turn_about(hanging.cross(Vec3::UnitZ()).normalized(), arm.elbow_deg);
    std::fill_n(pose.turns.begin() + upper + 1, 3, swing * bend * aimed(lowered, skeleton_.bone(upper + 1), hanging));
}

void Poser::pose_leg(const Posture::Foot& foot, int side, FigurePose& pose) const {
    const int thigh = mixamo::sided(mixamo::thigh, side);
    const auto& joints = skeleton_.joints;
    const Vec3 hip = pose.hips + pose.turns[mixamo::hips] * (joints[thigh] - joints[mixamo::hips]);
    // The foot rolls about its ball.
    const Quat pitch = turn_about(Vec3::UnitX(), foot.pitch_deg);
    const Vec3 instep = skeleton_.bone(thigh + 2);
    Vec3 ankle = joints[thigh + 2] + leg_length_ * Vec3(0, foot.lift, foot.ahead);
    if (foot.pitch_deg > 0) ankle += instep - pitch * instep;
    ankle.x() = std::lerp(ankle.x(), joints[thigh].x(), 0.3);

    const double upper = skeleton_.bone(thigh).norm();
    const double lower = skeleton_.bone(thigh + 1).norm();
    const Vec3 down = (ankle - hip).normalized();
    const double reach = std::clamp((ankle - hip).norm(), 0.1 * (upper + lower), upper + lower);
    const double along = ((reach * reach) + (upper * upper) - (lower * lower)) / (2 * reach);
    const Vec3 to_knee = along * down + std::sqrt(std::max(0.0, (upper * upper) - (along * along))) *
                                            down.cross(Vec3::UnitX()).normalized();
    pose.turns[thigh] = aimed(Quat::Identity(), skeleton_.bone(thigh), to_knee);
    pose.turns[thigh + 1] = aimed(pose.turns[thigh], skeleton_.bone(thigh + 1), reach * down - to_knee);
    pose.turns[thigh + 2] = pitch;
    const double toes_deg = foot.pitch_deg * (foot.pitch_deg < 0 ? 1 : std::min(1.0, 10 * foot.lift));
    std::fill_n(pose.turns.begin() + thigh + 3, 2, turn_about(Vec3::UnitX(), toes_deg));
}

/// About its feet, and no lower than the ground lets most of it go. What it holds may go through.
void Poser::fall(double angle_deg, FigurePose& pose) const {
    const Quat turn = turn_about(Vec3::UnitX(), falls_forward_ ? angle_deg : -angle_deg);
    const Vec3 feet(0, 0, skeleton_.joints[mixamo::foot].z());
    pose.hips = feet + turn * (pose.hips - feet);
    for (Quat& own : pose.turns) own = turn * own;
    const std::size_t stride = 1 + (figure_.influences.size() / 3000);
    const std::vector<Vec3> points = posed_points(figure_, pose, stride);
    std::vector<double> heights;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_on_arm(figure_.influences[i * stride])) heights.push_back(points[i].y());
    }
    pose.hips.y() -= std::min(1.0, angle_deg / 10) * value_at_share(heights, 0.01);
}

FigurePose Poser::pose(const Posture& posture) const {
    FigurePose pose = figure_at_rest(skeleton_);
    pose.hips += leg_length_ * posture.shift;
    for (int joint = mixamo::hips; joint <= mixamo::spine2; ++joint)
        pose.turns[joint] = euler_turn(posture.hips_deg).slerp(joint / 3.0, euler_turn(posture.chest_deg));
    pose.turns[mixamo::head] = pose.turns[mixamo::head_top] = euler_turn(posture.head_deg);
    pose.turns[mixamo::neck] = pose.turns[mixamo::spine2].slerp(0.5, pose.turns[mixamo::head]);
    for (const int side : {0, 1}) {
        pose_arm(posture.arms[side], side, pose);
        pose_leg(posture.feet[side], side, pose);
    }
    if (posture.fall_deg > 0) fall(posture.fall_deg, pose);
    return pose;
}

}  // namespace shipshape
