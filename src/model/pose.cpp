#include "model/pose.h"

#include <algorithm>
#include <array>

namespace shipshape {
namespace {

void play_track(const Track& track, double time_s, Pose& pose) {
    if (track.channel == Channel::weights) {
        std::vector<float>& weights = pose.weights[track.node];
        if (weights.size() != track.keys.width) return;
        std::vector<double> value(weights.size());
        sample(track, time_s, value);
        std::ranges::transform(value, weights.begin(), [](double weight) { return static_cast<float>(weight); });
        return;
    }
    Trs& local = pose.local[track.node];
    if (track.channel == Channel::rotation) {
        sample(track, time_s, {local.rotation.coeffs().data(), 4});
    } else {
        sample(track, time_s, {(track.channel == Channel::scale ? local.scale : local.translation).data(), 3});
    }
}

/// Weights count relative to their sum, as they do in engines.
Vec3 skinned(const Vec3& point, std::size_t vertex, const std::vector<InfluenceSet>& sets,
             const std::vector<Affine>& joints) {
    Vec3 sum = Vec3::Zero();
    double total = 0;
    for (const InfluenceSet& set : sets) {
        for (std::size_t i = 4 * vertex; i < 4 * (vertex + 1); ++i) {
            const double weight = set.weights->values[i];
            if (weight <= 0) continue;
            sum += weight * (joints[static_cast<std::size_t>(set.joints->values[i])] * point);
            total += weight;
        }
    }
    return total > 0 ? Vec3(sum / total) : joints.front() * point;
}

}  // namespace

std::vector<float> default_weights(const Model& model, int node) {
    const Node& holder = model.nodes[node];
    if (holder.mesh < 0) return {};
    std::vector<float> weights = holder.weights.empty() ? model.meshes[holder.mesh].weights : holder.weights;
    weights.resize(model.meshes[holder.mesh].morph_count());
    return weights;
}

Pose rest_pose(const Model& model) {
    Pose pose;
    pose.local.reserve(model.nodes.size());
    pose.weights.reserve(model.nodes.size());
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        pose.local.push_back(model.nodes[node].rest);
        pose.weights.push_back(default_weights(model, node));
    }
    return pose;
}

void play(const Clip& clip, double time_s, Pose& pose) {
    for (const Track& track : clip.tracks) {
        if (track.channel != Channel::pointer) play_track(track, time_s, pose);
    }
}

void append_key(const Trs& local, Track& track) {
    std::vector<float>& values = track.keys.values;
    if (track.channel == Channel::translation) {
        for (const double value : local.translation) values.push_back(static_cast<float>(value));
        return;
    }
    const bool flips = !values.empty() && to_quat(std::span(values).last(4)).dot(local.rotation) < 0;
    for (const double value : local.rotation.coeffs()) values.push_back(static_cast<float>(flips ? -value : value));
}

WorldPose resolve(const Model& model, const Pose& pose) {
    WorldPose world_pose{std::vector<Affine>(model.nodes.size()), pose.weights};
    for (const int node : parents_first(model)) {
        const int parent = model.nodes[node].parent;
        const Affine local = to_matrix(pose.local[node]);
        world_pose.world[node] = parent < 0 ? local : Affine(world_pose.world[parent] * local);
    }
    return world_pose;
}

WorldPose rest_world_pose(const Model& model) {
    return resolve(model, rest_pose(model));
}

std::vector<Affine> copy_transforms(const Node& node) {
    const Attribute* translation = find(node.instances, "TRANSLATION");
    const Attribute* rotation = find(node.instances, "ROTATION");
    const Attribute* scale = find(node.instances, "SCALE");
    std::vector<Affine> transforms;
    for (std::size_t i = 0; i < copy_count(node); ++i) {
        Trs trs;
        if (translation != nullptr) trs.translation = translation->vec3(i);
        if (rotation != nullptr) trs.rotation = to_quat(rotation->at(i));
        if (scale != nullptr) trs.scale = scale->vec3(i);
        transforms.push_back(to_matrix(trs));
    }
    return transforms;
}

std::vector<Affine> joint_matrices(const Skin& skin, const WorldPose& world_pose) {
    std::vector<Affine> matrices;
    matrices.reserve(skin.joints.size());
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        matrices.emplace_back(world_pose.world[skin.joints[i]] * skin.inverse_binds[i]);
    }
    return matrices;
}

void deform(const Primitive& primitive, const std::vector<float>& weights, const std::vector<Affine>& joints,
            const Affine& frame, std::vector<Vec3>& out) {
    const std::size_t first = out.size();
    const Attribute& positions = primitive.positions();
    out.resize(first + positions.count());
    const std::span<Vec3> points = std::span(out).subspan(first);
    for (std::size_t v = 0; v < points.size(); ++v) points[v] = positions.vec3(v);
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morphs.size()); ++target) {
        const Attribute* offsets = weights[target] != 0 ? find(primitive.morphs[target], "POSITION") : nullptr;
        if (offsets == nullptr) continue;
        for (std::size_t v = 0; v < points.size(); ++v) points[v] += weights[target] * offsets->vec3(v);
    }
    const std::vector<InfluenceSet> sets = joints.empty() ? std::vector<InfluenceSet>() : influence_sets(primitive);
    for (std::size_t v = 0; v < points.size(); ++v) {
        points[v] = sets.empty() ? frame * points[v] : skinned(points[v], v, sets, joints);
    }
}

Box node_bounds(const Model& model, const WorldPose& world_pose, int node) {
    const Node& holder = model.nodes[node];
    const std::vector<Affine> joints =
        holder.skin < 0 ? std::vector<Affine>() : joint_matrices(model.skins[holder.skin], world_pose);
    Box bounds;
    std::vector<Vec3> points;
    for (const Affine& copy : copy_transforms(holder)) {
        for (const Primitive& primitive : model.meshes[holder.mesh].primitives) {
            points.clear();
            deform(primitive, world_pose.weights[node], joints, world_pose.world[node] * copy, points);
            for (const Vec3& point : points) bounds.extend(point);
        }
    }
    return bounds;
}

Box rest_bounds(const Model& model) {
    const WorldPose world_pose = rest_world_pose(model);
    const std::vector<bool> shown = shown_nodes(model);
    Box bounds;
    Box hidden;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        (shown[node] ? bounds : hidden).extend(node_bounds(model, world_pose, node));
    }
    return bounds.isEmpty() ? hidden : bounds;
}

double model_size_m(const Model& model) {
    if (const double size = diagonal(rest_bounds(model)); size > 0) return size;
    Box origins;
    for (const Affine& world : rest_world_pose(model).world) origins.extend(world.translation());
    return diagonal(origins) > 0 ? diagonal(origins) : 1;
}

}  // namespace shipshape
