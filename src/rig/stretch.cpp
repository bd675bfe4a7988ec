#include "rig/stretch.h"

#include <algorithm>

#include "rig/figure.h"

namespace shipshape {
namespace {

constexpr double most_stretch = 1.35;
constexpr int relief_passes = 60;

using Motions = std::array<Affine, mixamo::count>;

Motions stride_motions(const Skeleton& skeleton, int leading_side) {
    using namespace mixamo;
    const auto forward = [](double angle_deg) { return turn_about(Vec3::UnitX(), -angle_deg); };
    FigurePose pose = figure_at_rest(skeleton);
    for (const int side : {0, 1}) {
        const bool leads = side == leading_side;
        const Vec3 upper = skeleton.bone(sided(arm, side)).normalized();
        const Vec3 hanging = Vec3(0.2 * sign_of(side), -1, 0).normalized();
        const Quat lowered = upper.y() > hanging.y() ? shortest_turn(upper, hanging) : Quat::Identity();
        pose.turns[sided(arm, side)] = forward(leads ? -20 : 20) * lowered;
        std::fill_n(pose.turns.begin() + sided(forearm, side), 3, forward(leads ? -5 : 50) * lowered);
        pose.turns[sided(thigh, side)] = forward(leads ? 30 : -18);
        pose.turns[sided(shin, side)] = forward(leads ? 15 : -50);
        std::fill_n(pose.turns.begin() + sided(foot, side), 3, forward(leads ? 10 : -35));
    }
    return bone_motions(skeleton, pose);
}

Vec3 skinned(const Vec3& point, const BoneWeights& weights, const Motions& motions) {
    Vec3 sum = Vec3::Zero();
    for (int bone = 0; bone < mixamo::count; ++bone) {
        if (weights[bone] > 0) sum += weights[bone] * (motions[bone] * point);
    }
    return sum;
}

}  // namespace

void relieve_stretch(const WeldedSurface& mesh, const Skeleton& skeleton, BoundPoints& bound) {
    // Where a hand is fused to a hip, a few torn triangles are better than a hip that follows it.
    std::vector<EdgeUse> edges = mesh.edges;
    std::erase_if(edges, [&](const EdgeUse& edge) {
        const auto is_lower_arm = [&](std::uint32_t v) {
            return mixamo::unsided(bound.owners[v]) == mixamo::forearm ||
                   mixamo::unsided(bound.owners[v]) == mixamo::hand;
        };
        return (is_lower_arm(edge.low) || is_lower_arm(edge.high)) &&
               !are_joined(skeleton, bound.owners[edge.low], bound.owners[edge.high], mesh.points[edge.low]);
    });
    const std::array strides{stride_motions(skeleton, 0), stride_motions(skeleton, 1)};
    std::vector<std::array<Vec3, 2>> posed(mesh.points.size());
    std::vector<int> changed_in(mesh.points.size(), 0);
    const auto repose = [&](std::size_t v) {
        for (const int i : {0, 1}) posed[v][i] = skinned(mesh.points[v], bound.weights[v], strides[i]);
    };
    for (std::size_t v = 0; v < posed.size(); ++v) repose(v);
    for (int pass = 1; pass <= relief_passes; ++pass) {
        for (const auto& [a, b, triangles] : edges) {
            if (std::max(changed_in[a], changed_in[b]) + 1 < pass) continue;
            const double longest = std::max((posed[a][0] - posed[b][0]).norm(), (posed[a][1] - posed[b][1]).norm());
            if (longest <= most_stretch * (mesh.points[a] - mesh.points[b]).norm()) continue;
            const BoneWeights exchange = (bound.weights[b] - bound.weights[a]) / 5;
            bound.weights[a] += exchange;
            bound.weights[b] -= exchange;
            for (const std::uint32_t v : {a, b}) {
                changed_in[v] = pass;
                repose(v);
            }
        }
    }
}

}  // namespace shipshape
