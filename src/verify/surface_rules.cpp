#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "geometry/hausdorff.h"
#include "model/test_poses.h"
#include "platform/threads.h"
#include "verify/posing.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

/// A turn that no rotor's symmetry hides.
constexpr double test_turn_deg = 101;
/// Moments that `build` has not measured, and how many times the bound they may reach.
constexpr std::size_t held_out_poses = 12;
constexpr double unseen_pose_slack = 1.25;

/// As a game does it: each file's own node, from its own rest.
Poses move_part(const Pairing& pairing, Poses poses, const Part& part) {
    const double amount = part.joint.kind == JointKind::slide ? pairing.master.unit.size_m / 4 : test_turn_deg;
    move_joint(part.joint, amount, poses.master.local[part.node]);
    move_joint(part.joint, amount, poses.copy.local[pairing.match.to_copy[part.node]]);
    return poses;
}

/// Measures one group in one pose after another.
class GroupDistance {
public:
    GroupDistance(const Pairing& pairing, const MeshGroup& group, const WorldPoses& rest)
        : pairing_(pairing), group_(group), rest_(rest) {}

    /// Whether everything in the group, in both models, has made one rigid move, which changes no distance.
    [[nodiscard]] bool has_only_moved(const WorldPoses& now) const {
        std::optional<Affine> shared;
        const auto moves_alike = [&](const Affine& before, const Affine& after) {
            if (!shared)
                shared = before.matrix() == after.matrix() ? Affine::Identity() : Affine(after * before.inverse());
            return shared->linear().isUnitary(1e-5) && Affine(*shared * before).isApprox(after, 1e-7);
        };
        const auto all_move_alike = [&](const Model& model, const std::vector<int>& holders, const WorldPose& before,
                                        const WorldPose& after) {
            return std::ranges::all_of(holders, [&](int holder) {
                const int skin = model.nodes[holder].skin;
                const auto follows = [&](int node) { return moves_alike(before.world[node], after.world[node]); };
                return before.weights[holder] == after.weights[holder] &&
                       (skin < 0 ? follows(holder) : std::ranges::all_of(model.skins[skin].joints, follows));
            });
        };
        return all_move_alike(pairing_.master.model, group_.in_master, rest_.master, now.master) &&
               all_move_alike(pairing_.copy, group_.in_copy, rest_.copy, now.copy);
    }

    void measure(const WorldPoses& now, const std::string& pose, DeviationQuery query) {
        Surface before;
        Surface after;
        for (const int node : group_.in_master) append_node(before, pairing_.master.model, now.master, node);
        for (const int node : group_.in_copy) append_node(after, pairing_.copy, now.copy, node);
        query.known = std::max(query.known, worst_m);
        const double distance_m = hausdorff_.measure(before, after, query).largest;
        if (distance_m <= query.known) return;
        worst_m = distance_m;
        worst_pose = pose;
    }

    double worst_m = 0;
    std::string worst_pose;

private:
    const Pairing& pairing_;
    const MeshGroup& group_;
    const WorldPoses& rest_;
    HausdorffDistance hausdorff_;
};

}  // namespace

double measure_surfaces(const Pairing& lod, double limit_share, Findings& findings) {
    const Model& source = lod.master.model;
    const double size_m = lod.master.unit.size_m;
    const double limit_m = limit_share * size_m;
    const Poses rest = rest_poses(lod);
    const WorldPoses at_rest = resolve(lod, rest);
    std::vector<GroupDistance> distances;
    distances.reserve(lod.groups.size());
    for (const auto& [owner, group] : lod.groups) distances.emplace_back(lod, group, at_rest);

    double worst_m = 0;
    const auto measure = [&](const WorldPoses& now, const std::string& pose) {
        const DeviationQuery query{.limit = limit_m, .resolution = size_m / 400, .known = std::min(worst_m, limit_m)};
        parallel_for(distances.size(), [&](std::size_t i) {
            if (&now == &at_rest || !distances[i].has_only_moved(now)) distances[i].measure(now, pose, query);
        });
        for (const GroupDistance& distance : distances) worst_m = std::max(worst_m, distance.worst_m);
    };
    const std::vector<TestPose> tests = choose_test_poses(source);
    for (const TestPose& test : tests) {
        if (test.clip < 0 && test.morph < 0) {
            measure(at_rest, describe(source, test));
        } else {
            measure(resolve(lod, pose_alike(lod, rest, test)), describe(source, test));
        }
    }
    for (const Part& part : lod.master.unit.parts) {
        if (lod.match.to_copy[part.node] < 0) continue;
        measure(resolve(lod, move_part(lod, rest, part)), "with " + node_label(source, part.node) + " moved");
    }

    std::set<int> failed;
    const auto report = [&](double share) {
        auto distance = distances.begin();
        for (const auto& [owner, group] : lod.groups) {
            if (distance->worst_m > share * size_m && failed.insert(owner).second) {
                findings.fail("surface-off",
                              fmt::format("the surface of {} is {} of the diagonal from its source's {} (limit {})",
                                          group_label(lod, owner), percent(distance->worst_m / size_m),
                                          distance->worst_pose, percent(share)),
                              lod.remedy);
            }
            ++distance;
        }
    };
    report(limit_share);
    const double tested_m = worst_m;
    for (const TestPose& test : std::span(tests).last(std::min(tests.size(), held_out_poses))) {
        if (test.clip >= 0)
            measure(resolve(lod, pose_alike(lod, rest, shifted(source, test))),
                    describe(source, shifted(source, test)));
    }
    report(unseen_pose_slack * limit_share);
    return (failed.empty() ? tested_m : worst_m) / size_m;
}

}  // namespace shipshape
