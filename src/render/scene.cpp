#include "render/scene.h"

#include <set>

#include "platform/threads.h"

namespace shipshape {
namespace {

/// The inverse transpose but for its scale, which exists even for a flattened frame.
Mat3 normal_matrix(const Mat3& linear) {
    Mat3 cofactors;
    for (int i = 0; i < 3; ++i) cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
    return linear.determinant() < 0 ? Mat3(-cofactors) : cofactors;
}

void add_normals(const Primitive& primitive, const std::vector<float>& weights, const std::vector<Affine>& joints,
                 const Affine& frame, std::vector<Eigen::Vector3f>& out) {
    const Attribute* normals = find(primitive.attributes, "NORMAL");
    if (normals == nullptr) {
        out.resize(out.size() + primitive.vertex_count(), Eigen::Vector3f::Zero());
        return;
    }
    std::vector<std::pair<double, const Attribute*>> morphs;
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morphs.size()); ++target) {
        const Attribute* offsets = weights[target] != 0 ? find(primitive.morphs[target], "NORMAL") : nullptr;
        if (offsets != nullptr) morphs.emplace_back(weights[target], offsets);
    }
    const std::vector<InfluenceSet> sets = joints.empty() ? std::vector<InfluenceSet>() : influence_sets(primitive);
    const Mat3 rigid = normal_matrix(frame.linear());
    for (std::size_t v = 0; v < normals->count(); ++v) {
        Vec3 normal = normals->vec3(v);
        for (const auto& [weight, offsets] : morphs) normal += weight * offsets->vec3(v);
        Vec3 turned = sets.empty() ? Vec3(rigid * normal) : Vec3::Zero();
        for (const InfluenceSet& set : sets) {
            for (std::size_t i = 4 * v; i < 4 * (v + 1); ++i) {
                const double weight = set.weights->values[i];
                if (weight > 0)
                    turned += weight * (joints[static_cast<std::size_t>(set.joints->values[i])].linear() * normal);
            }
        }
        out.emplace_back(turned.normalized().cast<float>());
    }
}

}  // namespace

RenderScene make_render_scene(const Model& model, const std::function<Pixels(const Image&)>& decode) {
    RenderScene scene{.model = &model, .textures = std::vector<MipmappedTexture>(model.images.size())};
    for (int material = -1; material < std::ssize(model.materials); ++material)
        scene.shadings.push_back(read_shading(model, material));
    const std::vector<bool> is_shown = in_default_scene(model);
    std::set<int> images;
    std::size_t vertices = 0;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (!is_shown[node] || model.nodes[node].mesh < 0) continue;
        for (const Affine& copy : copy_transforms(model.nodes[node])) {
            for (const Primitive& primitive : model.meshes[model.nodes[node].mesh].primitives) {
                if (primitive.triangle_count() == 0) continue;
                const auto shading = static_cast<std::size_t>(primitive.material + 1);
                const auto uvs_of = [&](const MaterialInput& input) -> const Attribute* {
                    if (input.image < 0) return nullptr;
                    images.insert(input.image);
                    return find(primitive.attributes, input.uv_name);
                };
                scene.pieces.push_back({node, copy, &primitive, shading, vertices, uvs_of(scene.shadings[shading].base),
                                        uvs_of(scene.shadings[shading].emissive),
                                        find(primitive.attributes, "COLOR_0")});
                vertices += primitive.vertex_count();
            }
        }
    }
    const std::vector<int> used(images.begin(), images.end());
    parallel_for(used.size(),
                 [&](std::size_t i) { scene.textures[used[i]] = MipmappedTexture(decode(model.images[used[i]])); });
    return scene;
}

PosedVertices pose_scene(const RenderScene& scene, const WorldPose& world_pose) {
    const Model& model = *scene.model;
    std::vector<std::vector<Affine>> skins;
    skins.reserve(model.skins.size() + 1);
    skins.emplace_back();
    for (const Skin& skin : model.skins) skins.push_back(joint_matrices(skin, world_pose));
    PosedVertices posed;
    std::vector<Vec3> points;
    for (const DrawItem& piece : scene.pieces) {
        const std::vector<Affine>& joints = skins[model.nodes[piece.node].skin + 1];
        const Affine frame = world_pose.world[piece.node] * piece.copy;
        deform(*piece.primitive, world_pose.weights[piece.node], joints, frame, points);
        add_normals(*piece.primitive, world_pose.weights[piece.node], joints, frame, posed.normals);
        posed.is_mirrored.push_back(frame.linear().determinant() < 0);
    }
    for (const Vec3& point : points) posed.centre += point / static_cast<double>(points.size());
    posed.offsets.reserve(points.size());
    for (const Vec3& point : points) posed.offsets.emplace_back((point - posed.centre).cast<float>());
    return posed;
}

}  // namespace shipshape
