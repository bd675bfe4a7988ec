#include "render/scene.h"

#include <set>

namespace shipshape {
namespace {

/// `rigid` turns them where no joint does.
void add_directions(const Primitive& primitive, const Attribute* directions, const std::vector<float>& weights,
                    const std::vector<Affine>& joints, const Mat3& rigid, std::vector<Eigen::Vector3f>& out) {
    if (directions == nullptr) {
        out.resize(out.size() + primitive.vertex_count(), Eigen::Vector3f::Zero());
        return;
    }
    std::vector<std::pair<double, const Attribute*>> morphs;
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morphs.size()); ++target) {
        const Attribute* offsets = weights[target] != 0 ? find(primitive.morphs[target], directions->name) : nullptr;
        if (offsets != nullptr) morphs.emplace_back(weights[target], offsets);
    }
    const std::vector<InfluenceSet> sets = joints.empty() ? std::vector<InfluenceSet>() : influence_sets(primitive);
    for (std::size_t v = 0; v < directions->count(); ++v) {
        Vec3 direction = directions->vec3(v);
        for (const auto& [weight, offsets] : morphs) direction += weight * offsets->vec3(v);
        Vec3 turned = sets.empty() ? Vec3(rigid * direction) : Vec3::Zero();
        for (const InfluenceSet& set : sets) {
            for (std::size_t i = 4 * v; i < 4 * (v + 1); ++i) {
                const double weight = set.weights->values[i];
                if (weight > 0)
                    turned += weight * (joints[static_cast<std::size_t>(set.joints->values[i])].linear() * direction);
            }
        }
        out.emplace_back(turned.normalized().cast<float>());
    }
}

}  // namespace

RenderScene make_render_scene(const Model& model, const SceneTextures& textures) {
    RenderScene scene{.model = &model, .lights = find_lights(model)};
    for (int material = -1; material < std::ssize(model.materials); ++material)
        scene.shadings.push_back(read_shading(model, material, textures));
    const std::vector<bool> is_shown = shown_nodes(model);
    std::size_t vertices = 0;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (!is_shown[node] || model.nodes[node].mesh < 0) continue;
        for (const Affine& copy : copy_transforms(model.nodes[node])) {
            for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
                if (primitive.triangle_count() == 0) continue;
                DrawItem& item =
                    scene.items.emplace_back(node, copy, &primitive, primitive.material + 1, vertices, scene.triangles);
                const auto& inputs = scene.shadings[item.shading].inputs;
                for (std::size_t i = 0; i < inputs.size(); ++i)
                    item.uvs[i] = find(primitive.attributes, inputs[i].uv_name);
                item.colors = find(primitive.attributes, "COLOR_0");
                if (inputs[Shading::normal].texture) item.tangents = find(primitive.attributes, "TANGENT");
                vertices += primitive.vertex_count();
                scene.triangles += primitive.triangle_count();
            }
        }
    }
    return scene;
}

const DrawItem& item_of(const RenderScene& scene, std::uint32_t triangle) {
    return *(std::ranges::upper_bound(scene.items, triangle, {}, &DrawItem::first_triangle) - 1);
}

PosedVertices pose_scene(const RenderScene& scene, const WorldPose& world_pose) {
    const Model& model = *scene.model;
    std::vector<std::vector<Affine>> skins;
    skins.reserve(model.skins.size() + 1);
    skins.emplace_back();
    for (const Skin& skin : model.skins) skins.push_back(joint_matrices(skin, world_pose));
    const bool has_tangents = std::ranges::any_of(scene.items, &DrawItem::tangents);
    PosedVertices posed;
    std::vector<Vec3> points;
    for (const DrawItem& item : scene.items) {
        const std::vector<Affine>& joints = skins[model.nodes[item.node].skin + 1];
        const Affine frame = world_pose.world[item.node] * item.copy;
        deform(*item.primitive, world_pose.weights[item.node], joints, frame, points);
        const auto add = [&](const Attribute* directions, const Mat3& rigid, std::vector<Eigen::Vector3f>& out) {
            add_directions(*item.primitive, directions, world_pose.weights[item.node], joints, rigid, out);
        };
        add(find(item.primitive->attributes, "NORMAL"), normal_matrix(frame.linear()), posed.normals);
        if (has_tangents) add(item.tangents, frame.linear(), posed.tangents);
        posed.is_mirrored.push_back(frame.linear().determinant() < 0);
    }
    for (const Vec3& point : points) posed.centre += point / static_cast<double>(points.size());
    posed.offsets.reserve(points.size());
    for (const Vec3& point : points) posed.offsets.emplace_back((point - posed.centre).cast<float>());
    for (Light light : scene.lights) {
        light.place = to_lanes(Vec3(world_pose.world[light.node].translation() - posed.centre));
        light.direction = normalized(to_lanes(Vec3(-world_pose.world[light.node].linear().col(2))));
        posed.lights.push_back(light);
    }
    return posed;
}

}  // namespace shipshape
