#include "verify/posing.h"

namespace shipshape {

Poses rest_poses(const Pairing& pairing) {
    return {rest_pose(pairing.master.model), rest_pose(pairing.copy)};
}

Poses pose_alike(const Pairing& pairing, const Poses& rest, const TestPose& test) {
    Poses poses{to_pose(pairing.master.model, test), rest.copy};
    for (std::size_t node = 0; node < poses.master.local.size(); ++node) {
        const int twin = pairing.match.to_copy[node];
        if (twin < 0) continue;
        const Trs& now = poses.master.local[node];
        const Trs& before = rest.master.local[node];
        Trs& local = poses.copy.local[twin];
        if (now.translation != before.translation) local.translation = now.translation;
        if (now.rotation.coeffs() != before.rotation.coeffs()) local.rotation = now.rotation;
        if (now.scale != before.scale) local.scale = now.scale;
    }
    for (const auto& [owner, group] : pairing.groups) {
        for (const int node : group.in_master) {
            const std::vector<float>& weights = poses.master.weights[node];
            if (weights == rest.master.weights[node]) continue;
            for (const int holder : group.in_copy) {
                if (poses.copy.weights[holder].size() == weights.size()) poses.copy.weights[holder] = weights;
            }
        }
    }
    return poses;
}

WorldPoses resolve(const Pairing& pairing, const Poses& poses) {
    const Model& source = pairing.master.model;
    WorldPose posed = resolve(source, poses.master);
    const double scale = whole_model_scale(source, rest_world_pose(source), posed);
    return {shrunk(std::move(posed), scale), shrunk(resolve(pairing.copy, poses.copy), scale)};
}

}  // namespace shipshape
