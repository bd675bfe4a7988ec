#include "model/model.h"

#include <fmt/format.h>

#include "base/json.h"
#include "model/descent.h"

namespace shipshape {
namespace {

std::string label(const std::string& name, std::string_view kind, std::size_t index) {
    return name.empty() ? fmt::format("{} {}", kind, index) : name;
}

bool is_hidden(const Node& node) {
    if (node.carried.extensions.find("KHR_node_visibility") == std::string::npos) return false;
    const Json extensions = from_json_text(node.carried.extensions);
    const Json::json_pointer visible("/KHR_node_visibility/visible");
    return extensions.contains(visible) && extensions[visible] == false;
}

}  // namespace

Affine to_matrix(const Trs& trs) {
    Affine matrix;
    matrix.linear() = trs.rotation.normalized().toRotationMatrix() * trs.scale.asDiagonal();
    matrix.translation() = trs.translation;
    return matrix;
}

Trs to_trs(const Affine& matrix) {
    Trs trs;
    trs.translation = matrix.translation();
    trs.scale = matrix.linear().colwise().norm();
    if (matrix.linear().determinant() < 0) trs.scale.x() = -trs.scale.x();
    Mat3 axes = Mat3::Identity();
    for (int i = 0; i < 3; ++i) {
        if (trs.scale[i] != 0) axes.col(i) = matrix.linear().col(i) / trs.scale[i];
    }
    for (int i = 0; i < 3; ++i) {
        if (trs.scale[i] == 0) axes.col(i) = axes.col((i + 1) % 3).cross(axes.col((i + 2) % 3));
    }
    trs.rotation = Quat(axes).normalized();
    return trs;
}

Model with_content(const Model& model, std::vector<Mesh> meshes, std::vector<Clip> clips) {
    // The binding stops compiling when `Model` gains a member.
    const auto& [nodes, old_meshes, skins, old_clips, materials, textures, images, scenes, scene, cameras, samplers,
                 copyright, source_hash, asset, carried, is_single_root, required_extensions] = model;
    return {nodes,
            std::move(meshes),
            skins,
            std::move(clips),
            materials,
            textures,
            images,
            scenes,
            scene,
            cameras,
            samplers,
            copyright,
            source_hash,
            asset,
            carried,
            is_single_root,
            required_extensions};
}

int add_node(Model& model, Node node, int parent) {
    const int index = static_cast<int>(model.nodes.size());
    node.parent = parent;
    model.nodes.push_back(std::move(node));
    if (parent >= 0) model.nodes[parent].children.push_back(index);
    return index;
}

std::vector<int> parents_first(const Model& model) {
    std::vector<int> order;
    order.reserve(model.nodes.size());
    for (int i = 0; i < std::ssize(model.nodes); ++i) {
        if (model.nodes[i].parent < 0) order.push_back(i);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (const int child : model.nodes[order[i]].children) order.push_back(child);
    }
    return order;
}

std::vector<bool> bone_flags(const Model& model) {
    std::vector<bool> is_bone(model.nodes.size());
    for (const Skin& skin : model.skins) {
        for (const int joint : skin.joints) is_bone[joint] = true;
    }
    return is_bone;
}

std::vector<bool> shown_nodes(const Model& model) {
    std::vector<bool> shown(model.nodes.size(), model.scenes.empty());
    if (!model.scenes.empty()) {
        for (const int root : model.scenes[std::max(model.scene, 0)].roots) shown[root] = true;
    }
    for (const int index : parents_first(model)) {
        const Node& node = model.nodes[index];
        if (node.parent >= 0) shown[index] = shown[node.parent];
        if (is_hidden(node)) shown[index] = false;
    }
    return shown;
}

std::size_t copy_count(const Node& node) {
    if (node.mesh < 0) return 0;
    return node.instances.empty() ? 1 : node.instances.front().count();
}

std::size_t drawn_triangles(const Model& model) {
    std::vector<std::size_t> in_mesh;
    in_mesh.reserve(model.meshes.size());
    for (const Mesh& mesh : model.meshes) in_mesh.push_back(triangle_count(mesh));
    std::size_t count = 0;
    for (const Node& node : model.nodes) {
        if (node.mesh >= 0) count += copy_count(node) * in_mesh[node.mesh];
    }
    return count;
}

std::string node_label(const Model& model, int node) {
    return label(model.nodes[node].name, "node", node);
}

std::string clip_label(const Model& model, std::size_t clip) {
    return label(model.clips[clip].name, "clip", clip);
}

std::string mesh_label(const Model& model, std::size_t mesh) {
    return label(model.meshes[mesh].name, "mesh", mesh);
}

}  // namespace shipshape
