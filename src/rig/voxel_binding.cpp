// After Dionne and de Lasa 2013, "Geodesic voxel binding for production character meshes". Distances here are from the
// flesh around a bone, not from its axis, so that a thin arm does not claim the flank of a fat body. They give each
// voxel to one bone, and a second search blends each bone's part into its neighbours.
#include "rig/voxel_binding.h"

#include <algorithm>

#include "platform/threads.h"

namespace shipshape {
namespace {

using Seeds = std::vector<std::pair<float, int>>;

/// A run of bones that is searched from as one.
struct BoneChain {
    std::vector<int> bones;
    double most_radius = 1;
    bool is_leg = false;
};

std::vector<BoneChain> bone_chains(const Skeleton& skeleton) {
    using namespace mixamo;
    std::vector<BoneChain> chains{{{hips, spine, spine1, spine2, neck, head}}};
    for (const int side : {0, 1}) {
        const auto run = [&](int left) {
            return std::vector{sided(left, side), sided(left + 1, side), sided(left + 2, side), sided(left + 3, side)};
        };
        chains.push_back({run(collar), 1.2 * skeleton.arm_radius});
        chains.push_back({run(thigh), 1.3 * skeleton.leg_radius, true});
    }
    return chains;
}

struct Claim {
    float distance = Geodesics::unreached;
    int bone = mixamo::hips;
};

/// The bone of `chain` whose axis is nearest. Thicker flesh about one would otherwise move the joint to the next.
int nearest_bone(const Skeleton& skeleton, std::span<const int> bones, const Vec3& point) {
    return std::ranges::min(bones, {}, [&](int bone) {
        // Each is drawn in from its ends, or the outside of a bend would be equally near to two.
        const Vec3 axis = skeleton.bone(bone);
        const Vec3 offset = point - skeleton.joints[bone];
        const double margin = std::min(0.005 / axis.norm(), 0.4);
        return (offset - std::clamp(offset.dot(axis) / axis.squaredNorm(), margin, 1 - margin) * axis).squaredNorm();
    });
}

/// Only where they may beat `rivals`.
std::vector<Claim> claims_of(const Volume& volume, const Skeleton& skeleton, const BoneChain& chain,
                             const std::vector<Claim>& rivals) {
    Seeds seeds;
    std::vector<int> sources(volume.count());
    for (const int bone : chain.bones) {
        const int steps = 1 + static_cast<int>(2 * skeleton.bone(bone).norm() / volume.step());
        for (int step = 0; step < steps; ++step) {
            const Vec3 point = skeleton.joints[bone] + skeleton.bone(bone) * (step + 0.5) / steps;
            const int voxel = step == steps / 2 ? volume.nearest_voxel(point, 0.1) : volume.voxel_at(point);
            if (voxel < 0) continue;
            seeds.emplace_back(-std::min(volume.depth(voxel), chain.most_radius), voxel);
            sources[voxel] = bone;
        }
    }
    const Geodesics paths = find_geodesics(
        volume, seeds, [](int /*voxel*/) { return 1.0F; }, [&](int voxel) { return rivals[voxel].distance + 0.1F; });
    std::vector<Claim> claims(volume.count());
    for (const int voxel : paths.order) {
        const Vec3 point = volume.center(voxel);
        const int before = paths.previous[voxel];
        int bone = before < 0 ? sources[voxel] : claims[before].bone;
        // What hangs far from the flesh, as a cape or a weapon does, stays with the bone that it hangs from.
        const bool is_in_head = bone == mixamo::head && point.y() > skeleton.joints[mixamo::neck].y();
        if (paths.cost[voxel] < 0.03 && !is_in_head) {
            const auto own = std::ranges::find(chain.bones, bone);
            bone = nearest_bone(
                skeleton, {own - (own == chain.bones.begin() ? 0 : 1), own + (own + 1 == chain.bones.end() ? 1 : 2)},
                point);
        }
        claims[voxel] = {paths.cost[voxel], bone};
        // A cheek that rests on a shoulder is not the arm's.
        if (is_in_head && paths.cost[voxel] > 0) claims[voxel].distance = std::max(0.0F, paths.cost[voxel] - 0.05F);
        // A tail is not the legs', however low it begins.
        const double behind = std::min(skeleton.joints[bone].z(), skeleton.joints[bone + 1].z()) - point.z();
        if (chain.is_leg)
            claims[voxel].distance += static_cast<float>(3 * std::max(0.0, behind - chain.most_radius - 0.04));
    }
    return claims;
}

std::vector<int> voxel_owners(const Volume& volume, const Skeleton& skeleton) {
    const std::vector<BoneChain> chains = bone_chains(skeleton);
    std::vector<std::vector<Claim>> claims(chains.size());
    claims[0] = claims_of(volume, skeleton, chains[0], std::vector<Claim>(volume.count()));
    parallel_for(chains.size() - 1,
                 [&](std::size_t i) { claims[i + 1] = claims_of(volume, skeleton, chains[i + 1], claims[0]); });
    std::vector<int> owners(volume.count());
    for (int voxel = 0; voxel < volume.count(); ++voxel) {
        const auto nearest = std::ranges::min_element(claims, {}, [&](const auto& own) { return own[voxel].distance; });
        owners[voxel] = (*nearest)[voxel].bone;
    }
    return owners;
}

/// How far a bone's weight reaches past its part.
double blend_width(const Volume& volume, const Skeleton& skeleton, int bone) {
    using namespace mixamo;
    const double spine_depth = volume.depth_at(skeleton.joints[spine1]);
    if (skeleton.are_legs_hidden && unsided(bone) >= thigh)
        return (unsided(bone) < foot ? 2.2 : 1.2) * std::max(skeleton.leg_radius, 0.05);
    switch (unsided(bone)) {
        case head:
        case neck: return std::clamp(0.7 * volume.depth_at(skeleton.joints[head]), 0.025, 0.09);
        case collar:
        case arm: return std::max(2 * skeleton.arm_radius, 0.04);
        case forearm: return std::max(1.5 * skeleton.arm_radius, 0.035);
        case hand: return std::max(skeleton.arm_radius, 0.025);
        case thigh: return std::max(1.8 * skeleton.leg_radius, 0.05);
        case shin: return std::max(1.4 * skeleton.leg_radius, 0.04);
        case foot:
        case toes: return std::max(0.7 * skeleton.leg_radius, 0.025);
        default: return std::max(spine_depth, 0.06);
    }
}

/// Before they are made to add up to 1.
std::vector<float> bone_field(const Volume& volume, const Skeleton& skeleton, const std::vector<int>& owners,
                              int bone) {
    std::array<float, mixamo::count> cost_in{};
    for (int other = 0; other < mixamo::count; ++other) {
        const double width = std::min(blend_width(volume, skeleton, bone), blend_width(volume, skeleton, other));
        cost_in[other] = static_cast<float>(1 / width);
    }
    Seeds seeds;
    for (int voxel = 0; voxel < volume.count(); ++voxel) {
        if (owners[voxel] != bone) continue;
        bool is_at_edge = false;
        volume.for_neighbours(voxel, [&](int other, float /*distance*/) { is_at_edge |= owners[other] != bone; });
        if (is_at_edge) seeds.emplace_back(0, voxel);
    }
    std::vector<float> known_costs(volume.count());
    const auto cost_of = [&](int voxel) {
        if (known_costs[voxel] == 0) {
            const bool is_open =
                owners[voxel] != bone && are_joined(skeleton, bone, owners[voxel], volume.center(voxel));
            known_costs[voxel] = is_open ? cost_in[owners[voxel]] : Geodesics::unreached;
        }
        return known_costs[voxel];
    };
    std::vector<float> field = find_geodesics(volume, seeds, cost_of, [](int /*voxel*/) { return 1.0F; }).cost;
    for (int voxel = 0; voxel < volume.count(); ++voxel) {
        const float value = owners[voxel] == bone ? 0 : field[voxel];
        // Half of a smoothstep, as a ratio to the owner's share.
        const float share = value < 1 ? (1 - value) * (1 - value) * (2 + value) / 4 : 0;
        field[voxel] = share / (1 - share);
    }
    return field;
}

int steps_between(int a, int b) {
    int steps = 0;
    for (; a != b; ++steps) (a > b ? a : b) = mixamo::parent(std::max(a, b));
    return steps;
}

}  // namespace

bool are_joined(const Skeleton& skeleton, int a, int b, const Vec3& point) {
    if (a == b) return true;
    using namespace mixamo;
    if (unsided(a) > unsided(b)) std::swap(a, b);
    const auto is_leg = [](int bone) { return unsided(bone) >= thigh; };
    if (skeleton.are_legs_hidden && is_leg(b) && (is_leg(a) || a == hips)) return true;
    if (unsided(b) == forearm || unsided(b) == hand) return unsided(a) >= arm && side_of(a) == side_of(b);
    if (unsided(b) == arm) {
        const double armpit = (0.45 * skeleton.bone(b).norm()) + (1.5 * skeleton.arm_radius);
        if (a == head || (point - skeleton.joints[b]).norm() > armpit) return false;
    }
    return steps_between(a, b) <= (is_leg(b) ? 2 : 3) && (a != hips || unsided(b) != collar);
}

BoundPoints bind_by_voxels(const Volume& volume, const Skeleton& skeleton, const std::vector<Vec3>& points) {
    const std::vector<int> owners = voxel_owners(volume, skeleton);
    std::vector<std::vector<float>> fields(mixamo::count);
    parallel_for(fields.size(), [&](std::size_t bone) {
        if (!mixamo::is_end(static_cast<int>(bone)))
            fields[bone] = bone_field(volume, skeleton, owners, static_cast<int>(bone));
    });
    BoundPoints bound{std::vector<int>(points.size(), mixamo::hips),
                      std::vector<BoneWeights>(points.size(), BoneWeights::Zero())};
    parallel_runs(points.size(), 1024, [&](std::size_t i) {
        BoneWeights& weights = bound.weights[i];
        const int own = volume.voxel_at(points[i]);
        const auto add = [&](int voxel, float /*distance*/) {
            if (!are_joined(skeleton, owners[own], owners[voxel], points[i])) return;
            const double share =
                (1.5 - ((volume.center(voxel) - points[i]) / volume.step()).array().abs()).max(0).prod();
            for (int bone = 0; bone < mixamo::count; ++bone) {
                if (!fields[bone].empty()) weights[bone] += static_cast<float>(share) * fields[bone][voxel];
            }
        };
        if (own < 0) {
            weights[mixamo::hips] = 1;
            return;
        }
        bound.owners[i] = owners[own];
        add(own, 0);
        volume.for_neighbours(own, add);
        weights /= weights.sum();
    });
    return bound;
}

}  // namespace shipshape
