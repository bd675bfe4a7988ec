#include "model/motion.h"

#include <algorithm>

namespace shipshape {
namespace {

/// For each vertex, how far its morphs can move it along each axis, all at full weight.
std::vector<Vec3> morph_slack(const Primitive& primitive) {
    std::vector<Vec3> slack(primitive.vertex_count(), Vec3::Zero());
    for (const Attributes& morph : primitive.morphs) {
        const Attribute* offsets = find(morph, "POSITION");
        for (std::size_t v = 0; offsets != nullptr && v < slack.size(); ++v) slack[v] += offsets->vec3(v).cwiseAbs();
    }
    return slack;
}

void follow_joints(const Primitive& primitive, const Skin& skin, const std::vector<Vec3>& slack,
                   std::vector<Box>& box) {
    const Attribute& positions = primitive.positions();
    for (const InfluenceSet& set : influence_sets(primitive)) {
        for (std::size_t i = 0; i < set.weights->values.size(); ++i) {
            if (set.weights->values[i] <= 0) continue;
            const auto joint = static_cast<std::size_t>(set.joints->values[i]);
            const Vec3 point = skin.inverse_binds[joint] * positions.vec3(i / 4);
            const Vec3 margin = skin.inverse_binds[joint].linear().cwiseAbs() * slack[i / 4];
            box[skin.joints[joint]].extend(point - margin).extend(point + margin);
        }
    }
}

void follow_mesh(const Model& model, int holder, std::vector<Box>& box) {
    const Node& node = model.nodes[holder];
    Box rigid;
    for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
        const std::vector<Vec3> slack = morph_slack(primitive);
        if (node.skin >= 0 && !influence_sets(primitive).empty()) {
            follow_joints(primitive, model.skins[node.skin], slack, box);
            continue;
        }
        const Attribute& positions = primitive.positions();
        for (std::size_t v = 0; v < slack.size(); ++v) {
            rigid.extend(positions.vec3(v) - slack[v]).extend(positions.vec3(v) + slack[v]);
        }
    }
    if (rigid.isEmpty()) return;
    for (const Affine& copy : copy_transforms(node)) {
        for (int corner = 0; corner < 8; ++corner) box[holder].extend(copy * rigid.corner(Box::CornerType(corner)));
    }
}

std::vector<double> longest_offsets(const Mesh& mesh) {
    std::vector<double> longest(mesh.morph_count());
    for (const Primitive& primitive : mesh.primitives) {
        for (std::size_t target = 0; target < longest.size(); ++target) {
            const Attribute* offsets = find(primitive.morphs[target], "POSITION");
            for (std::size_t v = 0; offsets != nullptr && v < offsets->count(); ++v) {
                longest[target] = std::max(longest[target], offsets->vec3(v).norm());
            }
        }
    }
    return longest;
}

std::vector<NodeInfluence::Carrier> find_carriers(const Model& model, int holder) {
    const Node& node = model.nodes[holder];
    std::vector<NodeInfluence::Carrier> carriers{{holder, 0}};
    for (const Affine& copy : copy_transforms(node)) {
        carriers[0].stretch = std::max(carriers[0].stretch, largest_stretch(copy.linear()));
    }
    if (node.skin < 0) return carriers;
    const Skin& skin = model.skins[node.skin];
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        carriers.push_back({skin.joints[i], largest_stretch(skin.inverse_binds[i].linear())});
    }
    return carriers;
}

double stretch_in(const WorldPose& world_pose, const std::vector<NodeInfluence::Carrier>& carriers) {
    double largest = 0;
    for (const auto& [node, stretch] : carriers) {
        largest = std::max(largest, stretch * largest_stretch(world_pose.world[node].linear()));
    }
    return largest;
}

std::vector<Vec3> drawn_points(const Model& model, const WorldPose& world_pose, int holder) {
    const Node& node = model.nodes[holder];
    const std::vector<Affine> joints =
        node.skin < 0 ? std::vector<Affine>() : joint_matrices(model.skins[node.skin], world_pose);
    std::vector<Vec3> points{world_pose.world[holder].translation()};
    for (const Affine& copy : copy_transforms(node)) {
        for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
            deform(primitive, world_pose.weights[holder], joints, world_pose.world[holder] * copy, points);
        }
    }
    return points;
}

}  // namespace

NodeInfluence find_node_influence(const Model& model, double least_m) {
    const WorldPose rest = rest_world_pose(model);
    NodeInfluence influence{std::vector<Box>(model.nodes.size()), std::vector<double>(model.nodes.size(), 1),
                            std::vector<std::vector<double>>(model.nodes.size())};
    influence.carriers.resize(model.nodes.size());
    influence.morph_offset.resize(model.nodes.size());
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const double stretch = largest_stretch(rest.world[node].linear());
        const Vec3 half = Vec3::Constant(stretch > 0 ? least_m / stretch : least_m);
        influence.box[node].extend(-half).extend(half);
        if (model.nodes[node].mesh < 0) continue;
        follow_mesh(model, node, influence.box);
        influence.morph_offset[node] = longest_offsets(model.meshes[model.nodes[node].mesh]);
        if (influence.morph_offset[node].empty()) continue;
        influence.carriers[node] = find_carriers(model, node);
        const double at_rest = stretch_in(rest, influence.carriers[node]);
        for (const double offset : influence.morph_offset[node])
            influence.morph_reach_m[node].push_back(at_rest * offset);
    }
    return influence;
}

bool judge_by_own_size(NodeInfluence& influence, const Model& model, double size_m) {
    constexpr double small_share = 0.05;
    constexpr double camera_size_m = 1;
    // For each node, the highest one above it that a clip moves: the thing that it is part of.
    std::vector<int> thing(model.nodes.size(), -1);
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) {
            if (track.channel <= Channel::scale) thing[track.node] = track.node;
        }
    }
    const WorldPose rest = rest_world_pose(model);
    const std::vector<Box> drawn = find_node_influence(model, 0).box;
    std::vector<Box> bounds(model.nodes.size());
    for (const int node : parents_first(model)) {
        if (const int parent = model.nodes[node].parent; parent >= 0 && thing[parent] >= 0) thing[node] = thing[parent];
        if (thing[node] >= 0 && diagonal(drawn[node]) > 0)
            bounds[thing[node]].extend(drawn[node].transformed(rest.world[node]));
    }
    bool has_any = false;
    for (std::size_t node = 0; node < thing.size(); ++node) {
        const bool is_camera = model.nodes[node].camera >= 0;
        const double own_m = thing[node] < 0 ? 0 : is_camera ? camera_size_m : diagonal(bounds[thing[node]]);
        const double stretch = largest_stretch(rest.world[node].linear());
        if (own_m <= 0 || own_m >= small_share * size_m || !(stretch > 0)) continue;
        const Vec3 half = Vec3::Constant(own_m / 2 / stretch);
        influence.box[node] = Box(drawn[node]).extend(-half).extend(half);
        influence.strictness[node] = std::min(size_m / own_m, 1e4);
        has_any = true;
    }
    return has_any;
}

// A vertex's displacement is a blend of its joints' displacements, and each of those is convex in the vertex, so it
// is greatest at a corner of the joint's box.
double drift_bound_m(const NodeInfluence& influence, const WorldPose& a, const WorldPose& b) {
    double squared = 0;
    double morphed = 0;
    for (std::size_t node = 0; node < influence.box.size(); ++node) {
        const Eigen::Matrix<double, 3, 4> change =
            (a.world[node].matrix() - b.world[node].matrix()) * influence.strictness[node];
        const Box& box = influence.box[node];
        const Vec3 center = change * box.center().homogeneous();
        const Mat3 half = change.leftCols<3>() * (box.sizes() / 2).asDiagonal();
        for (const Vec3& x : {Vec3(center + half.col(0)), Vec3(center - half.col(0))}) {
            for (const Vec3& y : {Vec3(x + half.col(1)), Vec3(x - half.col(1))}) {
                squared = std::max({squared, (y + half.col(2)).squaredNorm(), (y - half.col(2)).squaredNorm()});
            }
        }
        double sum = 0;
        for (std::size_t target = 0; target < influence.morph_offset[node].size(); ++target) {
            sum += std::abs(a.weights[node][target] - b.weights[node][target]) * influence.morph_offset[node][target];
        }
        if (sum > 0) morphed = std::max(morphed, sum * stretch_in(a, influence.carriers[node]));
    }
    return std::sqrt(squared) + morphed;
}

double drift_m(const Model& model, const WorldPose& a, const WorldPose& b) {
    double squared = 0;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const std::vector<Vec3> in_a = drawn_points(model, a, node);
        const std::vector<Vec3> in_b = drawn_points(model, b, node);
        for (std::size_t v = 0; v < in_a.size(); ++v) squared = std::max(squared, (in_a[v] - in_b[v]).squaredNorm());
    }
    return std::sqrt(squared);
}

}  // namespace shipshape
