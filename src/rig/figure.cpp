#include "rig/figure.h"

namespace shipshape {

FigurePose figure_at_rest(const Skeleton& skeleton) {
    FigurePose pose{.hips = skeleton.joints[mixamo::hips]};
    pose.turns.fill(Quat::Identity());
    return pose;
}

std::array<Affine, mixamo::count> bone_motions(const Skeleton& skeleton, const FigurePose& pose) {
    std::array<Affine, mixamo::count> motions;
    for (int joint = 0; joint < mixamo::count; ++joint) {
        const Vec3& rest = skeleton.joints[joint];
        const Vec3 place = joint == mixamo::hips ? pose.hips : Vec3(motions[mixamo::parent(joint)] * rest);
        motions[joint].linear() = pose.turns[joint].toRotationMatrix();
        motions[joint].translation() = place - pose.turns[joint] * rest;
    }
    return motions;
}

std::vector<Vec3> posed_points(const RiggedFigure& figure, const FigurePose& pose, std::size_t stride) {
    const auto motions = bone_motions(figure.skeleton, pose);
    std::vector<Vec3> points;
    for (std::size_t v = 0; v < figure.influences.size(); v += stride) {
        Vec3& point = points.emplace_back(Vec3::Zero());
        const auto& [joints, weights] = figure.influences[v];
        for (int i = 0; i < 4; ++i) point += weights[i] * (motions[joints[i]] * figure.surface.points[v]);
    }
    return points;
}

}  // namespace shipshape
