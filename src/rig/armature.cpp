#include "rig/armature.h"

#include <algorithm>

#include "contract/gait.h"
#include "geometry/bvh.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// As a share of the height: an empty node this near the surface is on it.
constexpr double socket_reach = 0.04;

/// Y runs along the bone. Z is to the front, but up from a foot and out of the palm from an arm.
Quat bone_axes(const Skeleton& skeleton, int joint) {
    if (mixamo::is_end(joint)) return bone_axes(skeleton, joint - 1);
    if (joint == mixamo::hips) return Quat::Identity();
    const int kind = mixamo::unsided(joint);
    const Vec3 along = skeleton.bone(joint).normalized();
    const bool is_arm = kind >= mixamo::collar && kind <= mixamo::hand;
    const Vec3 left_of_it = is_arm ? Vec3(-mixamo::sign_of(mixamo::side_of(joint)) * Vec3::UnitZ())
                                   : Vec3(kind >= mixamo::thigh ? -1 : 1, 0, 0);
    const Vec3 z = left_of_it.cross(along);
    Mat3 axes;
    axes.col(1) = along;
    axes.col(2) = z.norm() > 1e-6 ? z.normalized() : along.unitOrthogonal();
    axes.col(0) = along.cross(axes.col(2));
    return Quat(axes).normalized();
}

Trs local_of(const RiggedFigure& figure, const FigurePose& pose, int joint) {
    const Skeleton& skeleton = figure.skeleton;
    const Quat own = pose.turns[joint] * bone_axes(skeleton, joint);
    if (joint == mixamo::hips) return {figure.frame.height_m * pose.hips, own};
    const int parent = mixamo::parent(joint);
    const Quat above = bone_axes(skeleton, parent);
    return {figure.frame.height_m * (above.conjugate() * (skeleton.joints[joint] - skeleton.joints[parent])),
            ((pose.turns[parent] * above).conjugate() * own).normalized()};
}

/// Returns the rest of `influences`. `slots` gives each joint's place in the skin.
std::span<const Influences> add_influences(Mesh& mesh, std::span<const Influences> influences,
                                           const std::array<int, mixamo::count>& slots) {
    for (Primitive& primitive : mesh.primitives) {
        Stream joints{4, {}, Storage::uint8};
        Stream weights{4};
        for (const Influences& own : influences.first(primitive.vertex_count())) {
            for (const std::uint8_t joint : own.joints) joints.values.push_back(static_cast<float>(slots[joint]));
            weights.values.insert(weights.values.end(), own.weights.begin(), own.weights.end());
        }
        influences = influences.subspan(primitive.vertex_count());
        std::erase_if(primitive.attributes, [](const Attribute& attribute) {
            return attribute.name.starts_with("JOINTS_") || attribute.name.starts_with("WEIGHTS_");
        });
        add_attribute(primitive, std::move(joints), "JOINTS_0");
        add_attribute(primitive, std::move(weights), "WEIGHTS_0");
    }
    return influences;
}

/// Meshes that stand in one frame share a skin.
void bind_meshes(Model& model, const RiggedFigure& figure, const std::array<int, mixamo::count>& nodes) {
    Skin blank{.name = "Armature", .skeleton = nodes[mixamo::hips]};
    std::array<int, mixamo::count> slots{};
    for (int joint = 0; joint < mixamo::count; ++joint) {
        slots[joint] = static_cast<int>(blank.joints.size());
        if (nodes[joint] >= 0) blank.joints.push_back(nodes[joint]);
    }
    const WorldPose rest = rest_world_pose(model);
    std::vector<int> users(model.meshes.size());
    for (const Node& node : model.nodes) {
        if (node.mesh >= 0) ++users[node.mesh];
    }
    std::map<std::vector<double>, int> skins;
    std::span<const Influences> influences = figure.influences;
    for (const int index : figure_nodes(model)) {
        Node& node = model.nodes[index];
        if (--users[node.mesh] > 0) {
            model.meshes.push_back(model.meshes[node.mesh]);
            node.mesh = static_cast<int>(model.meshes.size()) - 1;
        }
        influences = add_influences(model.meshes[node.mesh], influences, slots);
        const Affine& frame = rest.world[index];
        const auto [entry, is_new] = skins.try_emplace({frame.data(), frame.data() + frame.matrix().size()},
                                                       static_cast<int>(model.skins.size()));
        node.skin = entry->second;
        if (!is_new) continue;
        Skin& skin = model.skins.emplace_back(blank);
        for (const int joint : skin.joints) skin.inverse_binds.push_back(rest.world[joint].inverse() * frame);
    }
}

void hang_sockets(Model& model, const RiggedFigure& figure, const std::array<int, mixamo::count>& nodes,
                  int first_new) {
    const WorldPose rest = rest_world_pose(model);
    const std::vector<bool> is_shown = shown_nodes(model);
    const Bvh tree(figure.surface);
    for (int index = 0; index < first_new; ++index) {
        Node& node = model.nodes[index];
        if (node.mesh >= 0 || node.camera >= 0 || !node.children.empty() || !is_shown[index] || model.scenes.size() > 1)
            continue;
        const Vec3 place = figure.frame.to_figure(Vec3(rest.world[index].translation()));
        const SurfaceHit hit = tree.nearest(place);
        // What is on the ground marks the figure's place, and not its foot.
        if (hit.distance > socket_reach || place.y() < 0.01) continue;
        const int bone = nodes[figure.influences[figure.surface.triangles[hit.triangle][0]].joints[0]];
        if (node.parent >= 0) std::erase(model.nodes[node.parent].children, index);
        for (Scene& scene : model.scenes) std::erase(scene.roots, index);
        node.parent = bone;
        node.rest = to_trs(rest.world[bone].inverse() * rest.world[index]);
        node.matrix.reset();
        model.nodes[bone].children.push_back(index);
    }
}

Clip to_clip(const RiggedFigure& figure, const FigureClip& source, const std::array<int, mixamo::count>& nodes) {
    std::vector<float> times_s;
    times_s.reserve(source.poses.size());
    for (std::size_t i = 0; i < source.poses.size(); ++i)
        times_s.push_back(static_cast<float>(source.duration_s * static_cast<double>(i) /
                                             static_cast<double>(source.poses.size() - 1)));
    Clip clip{source.name};
    const auto add_track = [&](int joint, Channel channel, std::size_t width) {
        Track& track = clip.tracks.emplace_back(Track{nodes[joint], channel, Interpolation::linear, times_s, {width}});
        for (const FigurePose& pose : source.poses) append_key(local_of(figure, pose, joint), track);
    };
    add_track(mixamo::hips, Channel::translation, 3);
    for (int joint = 0; joint < mixamo::count; ++joint) {
        if (!mixamo::is_end(joint)) add_track(joint, Channel::rotation, 4);
    }
    if (source.speed > 0) record_speed(clip, source.speed * figure.frame.height_m);
    return clip;
}

}  // namespace

std::vector<int> figure_nodes(const Model& model) {
    const std::vector<bool> is_shown = shown_nodes(model);
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (is_shown[node] && model.nodes[node].mesh >= 0) nodes.push_back(node);
    }
    return nodes;
}

void add_armature(Model& model, const RiggedFigure& figure, const std::vector<FigureClip>& clips) {
    const int root =
        add_node(model, {.name = "Armature", .rest = {figure.frame.origin_in_model, figure.frame.rotation}}, -1);
    // A skin's joints must be in every scene that has its mesh.
    for (Scene& scene : model.scenes) scene.roots.push_back(root);
    model.is_single_root = false;
    std::array<int, mixamo::count> nodes{};
    const FigurePose rest = figure_at_rest(figure.skeleton);
    for (int joint = 0; joint < mixamo::count; ++joint) {
        nodes[joint] =
            mixamo::unsided(joint) == mixamo::hand_tip
                ? -1
                : add_node(model, {.name = "mixamorig:" + mixamo::name(joint), .rest = local_of(figure, rest, joint)},
                           joint == mixamo::hips ? root : nodes[mixamo::parent(joint)]);
    }
    bind_meshes(model, figure, nodes);
    hang_sockets(model, figure, nodes, root);
    for (const FigureClip& clip : clips) model.clips.push_back(to_clip(figure, clip, nodes));
}

}  // namespace shipshape
