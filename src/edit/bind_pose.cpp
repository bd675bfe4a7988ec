#include "edit/bind_pose.h"

#include <set>

#include "contract/humanoid.h"
#include "model/pose.h"

namespace shipshape {
namespace {

constexpr double least_turn_deg = 3;

/// From the mesh's coordinates to model space. A skin does not say, so it is whichever of the usual frames comes
/// nearest to where the skin's first bone has the mesh now; or failing those, just that.
Affine bind_frame(const Model& model, const Skin& skin, const WorldPose& rest, std::size_t top) {
    const Affine now = rest.world[skin.joints[top]] * skin.inverse_binds[top];
    std::vector<Affine> frames{Affine::Identity()};
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].skin >= 0 && &model.skins[model.nodes[node].skin] == &skin)
            frames.push_back(rest.world[node]);
    }
    for (int node = model.nodes[skin.joints[top]].parent; node >= 0; node = model.nodes[node].parent)
        frames.push_back(rest.world[node]);
    const auto gap = [&](const Affine& frame) { return (frame.linear() - now.linear()).norm() / now.linear().norm(); };
    const Affine& nearest = *std::ranges::min_element(frames, {}, gap);
    const bool is_as_large = std::abs((nearest.linear().norm() / now.linear().norm()) - 1) < 0.02;
    return is_as_large && gap(nearest) < 0.6 ? nearest : now;
}

Pose bind_pose(const Model& model, const Skin& skin) {
    Pose pose = rest_pose(model);
    WorldPose world_pose = resolve(model, pose);
    std::map<int, std::size_t> joint_of;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) joint_of[skin.joints[i]] = i;
    std::optional<Affine> frame;
    for (const int node : parents_first(model)) {
        const int parent = model.nodes[node].parent;
        const Affine above = parent < 0 ? Affine::Identity() : world_pose.world[parent];
        if (const auto joint = joint_of.find(node); joint != joint_of.end()) {
            if (!frame) frame = bind_frame(model, skin, rest_world_pose(model), joint->second);
            const Affine local = above.inverse() * *frame * skin.inverse_binds[joint->second].inverse();
            if (local.matrix().allFinite()) pose.local[node] = to_trs(local);
        }
        world_pose.world[node] = above * to_matrix(pose.local[node]);
    }
    return pose;
}

/// Its left mirrors its right, and it has its limbs' lengths. Inverse binds that were left out give neither.
bool is_even(const Humanoid& humanoid, const WorldPose& pose) {
    const auto at = [&](const std::string& key) { return Vec3(pose.world[humanoid.bone(key)].translation()); };
    const Vec3 left = (at("thigh.l") - at("thigh.r")).normalized();
    const double thigh_m = (at("shin.l") - at("thigh.l")).norm();
    return std::ranges::all_of(limb_keys, [&](const std::string& key) {
        return (at(key + ".l") - at(key + ".r")).cross(left).norm() < 0.15 * thigh_m;
    });
}

}  // namespace

Track holding_track(int node, Channel channel, const Trs& trs, float time_s) {
    Track track{node, channel, Interpolation::linear, {time_s}, {channel == Channel::rotation ? 4U : 3U}};
    const double* value = channel == Channel::scale ? trs.scale.data() : trs.translation.data();
    if (channel == Channel::rotation) value = trs.rotation.coeffs().data();
    for (const double number : std::span(value, track.keys.width))
        track.keys.values.push_back(static_cast<float>(number));
    return track;
}

bool stand_in_bind_pose(Model& model) {
    const std::optional<Humanoid> humanoid = find_humanoid(model);
    if (!humanoid || model.skins.empty()) return false;
    const Skin& skin = *std::ranges::max_element(model.skins, {}, [](const Skin& one) { return one.joints.size(); });
    const Pose pose = bind_pose(model, skin);
    const auto is_far = [&](int node) {
        return pose.local[node].rotation.angularDistance(model.nodes[node].rest.rotation) > radians(least_turn_deg);
    };
    const auto is_of_body = [&](int node) { return hangs_from(model, node, humanoid->hips); };
    if (std::ranges::none_of(skin.joints, [&](int node) { return is_of_body(node) && is_far(node); }) ||
        !is_even(*humanoid, resolve(model, pose)))
        return false;
    for (Clip& clip : model.clips) {
        std::set<std::pair<int, Channel>> driven;
        for (const Track& track : clip.tracks) driven.emplace(track.node, track.channel);
        const float first_s = start_s(clip);
        for (const int node : skin.joints) {
            const Trs& rest = model.nodes[node].rest;
            const std::array has_moved{!rest.translation.isApprox(pose.local[node].translation, 1e-4),
                                       rest.rotation.angularDistance(pose.local[node].rotation) > 1e-4,
                                       !rest.scale.isApprox(pose.local[node].scale, 1e-4)};
            for (const Channel channel : {Channel::translation, Channel::rotation, Channel::scale}) {
                if (has_moved.at(static_cast<std::size_t>(channel)) && !driven.contains({node, channel}))
                    clip.tracks.push_back(holding_track(node, channel, rest, first_s));
            }
        }
    }
    for (const int node : skin.joints) {
        model.nodes[node].rest = pose.local[node];
        model.nodes[node].matrix.reset();
    }
    return true;
}

}  // namespace shipshape
