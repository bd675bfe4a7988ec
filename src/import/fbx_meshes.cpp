#include <numeric>

#include "base/json.h"
#include "base/limits.h"
#include "image/srgb.h"
#include "import/fbx_scene.h"

namespace shipshape {
namespace {

/// Of a mesh's `vertex_indices`: three for each triangle.
using Corners = std::vector<std::uint32_t>;

Corners triangulate(const ufbx_mesh& mesh, const ufbx_mesh_part& part) {
    Corners corners;
    Corners one(3 * mesh.max_face_triangles);
    for (const std::uint32_t face : part.face_indices) {
        const std::uint32_t count = ufbx_triangulate_face(one.data(), one.size(), &mesh, mesh.faces[face]);
        corners.insert(corners.end(), one.begin(), one.begin() + (std::ptrdiff_t{3} * count));
    }
    return corners;
}

/// `values(corner)` gives its tuple.
Attribute attribute_of(std::string name, const Corners& corners, const auto& values) {
    Attribute attribute{{.width = static_cast<std::size_t>(values(corners.front()).size())}, std::move(name)};
    attribute.values.reserve(attribute.width * corners.size());
    for (const std::uint32_t corner : corners) {
        for (const double value : values(corner)) attribute.values.push_back(static_cast<float>(value));
    }
    return attribute;
}

/// Tools write them as sRGB, and some write white where there are none.
void add_colors(const ufbx_mesh& mesh, const Corners& corners, Attributes& attributes) {
    if (!mesh.vertex_color.exists) return;
    const auto is_byte = [](ufbx_vec4 color) { return std::max({color.x, color.y, color.z}) > 2; };
    const double full = std::ranges::any_of(mesh.vertex_color.values, is_byte) ? 255 : 1;
    Attribute colors = attribute_of("COLOR_0", corners, [&](std::uint32_t corner) {
        const ufbx_vec4 color = mesh.vertex_color[corner];
        const auto light = [&](double value) { return linear_light(std::clamp(value / full, 0.0, 1.0)); };
        return std::array{light(color.x), light(color.y), light(color.z), std::clamp(color.w, 0.0, 1.0)};
    });
    if (std::ranges::any_of(colors.values, [](float value) { return value < 0.9999F; }))
        attributes.push_back(std::move(colors));
}

Attributes read_vertices(const ufbx_mesh& mesh, const Corners& corners) {
    Attributes attributes{
        attribute_of("POSITION", corners, [&](std::uint32_t corner) { return to_vec3(mesh.vertex_position[corner]); })};
    if (mesh.vertex_normal.exists) {
        attributes.push_back(attribute_of("NORMAL", corners, [&](std::uint32_t corner) {
            const Vec3 normal = to_vec3(mesh.vertex_normal[corner]);
            return normal.allFinite() ? normal.normalized() : Vec3::Zero().eval();
        }));
    }
    for (std::size_t set = 0; set < mesh.uv_sets.count; ++set) {
        attributes.push_back(attribute_of("TEXCOORD_" + std::to_string(set), corners, [&](std::uint32_t corner) {
            const ufbx_vertex_vec2& uvs = mesh.uv_sets[set].vertex_uv;
            return uvs.exists ? std::array{uvs[corner].x, 1 - uvs[corner].y} : std::array{0.0, 0.0};
        }));
    }
    add_colors(mesh, corners, attributes);
    return attributes;
}

/// A vertex that no bone holds gets the joint after the last.
void add_influences(const ufbx_mesh& mesh, const ufbx_skin_deformer& skin, const Corners& corners,
                    Attributes& attributes) {
    const auto influence = [&](std::uint32_t corner, std::size_t i) {
        const ufbx_skin_vertex vertex = skin.vertices[mesh.vertex_indices[corner]];
        if (vertex.num_weights == 0 && i == 0)
            return ufbx_skin_weight{static_cast<std::uint32_t>(skin.clusters.count), 1};
        return i < vertex.num_weights ? skin.weights[vertex.weight_begin + i] : ufbx_skin_weight{};
    };
    constexpr std::size_t most_influences = 32;
    for (std::size_t first = 0; first < std::clamp<std::size_t>(skin.max_weights_per_vertex, 1, most_influences);
         first += 4) {
        const auto add = [&](const char* name, auto member) {
            attributes.push_back(attribute_of(name + std::to_string(first / 4), corners, [&](std::uint32_t corner) {
                std::array<double, 4> values{};
                for (std::size_t i = 0; i < 4; ++i) values[i] = influence(corner, first + i).*member;
                return values;
            }));
        };
        add("WEIGHTS_", &ufbx_skin_weight::weight);
        add("JOINTS_", &ufbx_skin_weight::cluster_index);
        attributes.back().storage = Storage::uint16;
    }
}

Attributes read_morph(const ufbx_mesh& mesh, const ufbx_blend_shape& shape, const Corners& corners) {
    const auto offsets = [&](const char* name, const ufbx_vec3_list& sparse) {
        std::vector<Vec3> dense(mesh.num_vertices, Vec3::Zero());
        for (std::size_t i = 0; i < std::min(shape.num_offsets, sparse.count); ++i) {
            if (shape.offset_vertices[i] < dense.size()) dense[shape.offset_vertices[i]] += to_vec3(sparse[i]);
        }
        return attribute_of(name, corners, [&](std::uint32_t corner) { return dense[mesh.vertex_indices[corner]]; });
    };
    Attributes morph{offsets("POSITION", shape.position_offsets)};
    if (std::ranges::any_of(shape.normal_offsets, [](ufbx_vec3 offset) { return !to_vec3(offset).isZero(1e-6); }))
        morph.insert(morph.begin(), offsets("NORMAL", shape.normal_offsets));
    return morph;
}

std::vector<FbxScene::Target> find_targets(const ufbx_mesh& source, Mesh& mesh) {
    std::vector<FbxScene::Target> targets;
    for (const ufbx_blend_deformer* deformer : source.blend_deformers) {
        for (const ufbx_blend_channel* channel : deformer->channels) {
            std::string name = to_text(channel->name);
            // Maya puts the deformer's name first.
            if (name.starts_with(to_text(deformer->name) + ".")) name.erase(0, deformer->name.length + 1);
            for (std::size_t i = 0; i < channel->keyframes.count; ++i) {
                mesh.weights.push_back(target_weight(targets.emplace_back(channel, i), channel->weight));
                mesh.morph_names.push_back(i + 1 == channel->keyframes.count ? name
                                                                             : name + "_" + std::to_string(i + 1));
            }
        }
    }
    if (targets.size() > limits::morph_targets || targets.size() * source.num_triangles * 36 > limits::decoded_bytes)
        fail("the blend shapes of " + mesh.name + " are past the limits",
             "export fewer; docs/input.md lists the limits");
    return targets;
}

const ufbx_skin_deformer* skin_of(const ufbx_mesh& mesh) {
    const ufbx_skin_deformer* skin = mesh.skin_deformers.count > 0 ? mesh.skin_deformers[0] : nullptr;
    return skin != nullptr && skin->clusters.count > 0 && skin->vertices.count >= mesh.num_vertices ? skin : nullptr;
}

/// A plain one, since glTF's default is metal.
int plain_material(Model& model, std::size_t own_count) {
    if (model.materials.size() == own_count)
        model.materials.push_back({.base_color = {0.8, 0.8, 0.8, 1}, .metallic = 0, .roughness = 0.8});
    return static_cast<int>(own_count);
}

Mesh read_mesh(const ufbx_node& node, FbxScene& fbx) {
    const ufbx_mesh& source = *node.mesh;
    Mesh mesh{.name = fbx.model.nodes[node.typed_id].name};
    const std::vector<FbxScene::Target> targets = find_targets(source, mesh);
    for (const ufbx_mesh_part& part : source.material_parts) {
        const Corners corners = triangulate(source, part);
        if (corners.empty()) continue;
        Primitive& primitive =
            mesh.primitives.emplace_back(Topology::triangles, Corners(corners.size()), read_vertices(source, corners));
        std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
        const bool has_material = part.index < node.materials.count;
        primitive.material = has_material ? static_cast<int>(node.materials[part.index]->typed_id)
                                          : plain_material(fbx.model, fbx.scene.materials.count);
        if (!has_material && find(primitive.attributes, "COLOR_0") != nullptr)
            fbx.model.materials.back().base_color = {1, 1, 1, 1};
        if (const ufbx_skin_deformer* skin = skin_of(source))
            add_influences(source, *skin, corners, primitive.attributes);
        std::ranges::sort(primitive.attributes, {}, &Attribute::name);
        for (const auto& [channel, keyframe] : targets)
            primitive.morphs.push_back(read_morph(source, *channel->keyframes[keyframe].shape, corners));
    }
    Json extras = from_json_text(custom_properties(source.props));
    if (!targets.empty()) extras["targetNames"] = mesh.morph_names;
    if (!extras.is_null()) mesh.carried.extras = to_json_text(extras);
    return mesh;
}

Skin read_skin(const ufbx_skin_deformer& source, int holder, Model& model) {
    Skin skin;
    const auto add_joint = [&](int node, const Affine& inverse_bind) {
        // A skin may list a node only once.
        const bool is_listed = std::ranges::count(skin.joints, node) > 0;
        skin.joints.push_back(
            is_listed || node == holder ? add_node(model, {.name = model.nodes[node].name + "_joint"}, node) : node);
        skin.inverse_binds.push_back(inverse_bind);
    };
    for (const ufbx_skin_cluster* cluster : source.clusters)
        add_joint(cluster->bone_node == nullptr ? holder : static_cast<int>(cluster->bone_node->typed_id),
                  to_affine(cluster->geometry_to_bone));
    if (std::ranges::any_of(source.vertices, [](ufbx_skin_vertex vertex) { return vertex.num_weights == 0; }))
        add_joint(holder, Affine::Identity());
    return skin;
}

}  // namespace

float target_weight(const FbxScene::Target& target, double weight) {
    const ufbx_blend_keyframe_list& frames = target.channel->keyframes;
    const std::size_t i = target.keyframe;
    const double own = frames[i].target_weight;
    const double before = i > 0 ? frames[i - 1].target_weight : 0;
    double share = (weight - before) / (own - before);
    if (weight > own && i + 1 < frames.count)
        share = std::max(1 - ((weight - own) / (frames[i + 1].target_weight - own)), 0.0);
    return std::isfinite(share) && (i == 0 || share > 0) ? static_cast<float>(share) : 0;
}

void read_fbx_meshes(FbxScene& fbx) {
    Model& model = fbx.model;
    // Instances share a mesh, unless their materials differ.
    std::map<std::vector<std::uint32_t>, int> known;
    for (const ufbx_node* node : fbx.scene.nodes) {
        if (node->mesh == nullptr || node->mesh->num_triangles == 0) continue;
        const auto index = static_cast<int>(node->typed_id);
        std::vector key{node->mesh->typed_id};
        for (const ufbx_material* material : node->materials) key.push_back(material->typed_id);
        const auto [entry, is_new] = known.try_emplace(key, static_cast<int>(model.meshes.size()));
        if (is_new) model.meshes.push_back(read_mesh(*node, fbx));
        model.nodes[index].mesh = entry->second;
        Mesh unused;
        fbx.targets[index] = find_targets(*node->mesh, unused);
        if (const ufbx_skin_deformer* skin = skin_of(*node->mesh)) {
            model.skins.push_back(read_skin(*skin, index, model));
            model.nodes[index].skin = static_cast<int>(model.skins.size()) - 1;
        }
    }
}

}  // namespace shipshape
