#include "model/check.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/pose.h"

namespace shipshape {
namespace {

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    if (holds) return;
    fail(fmt::format(cause, std::forward<Arguments>(arguments)...),
         "fix it in the program that made it, and export again");
}

bool none_or_in(int index, const auto& list) {
    return index >= -1 && index < std::ssize(list);
}

bool is_sane(double value) {
    return std::abs(value) <= limits::magnitude;
}

void check_numbers(std::span<const float> values, std::string_view owner, std::string_view what) {
    const auto bad = std::ranges::find_if_not(values, is_sane);
    if (bad == values.end()) return;
    require(!std::isnan(*bad), "{} has a NaN in its {}", owner, what);
    require(false, "{} has {} in its {} (limit {})", owner, *bad, what, limits::magnitude);
}

/// Whether glTF allows a stream of this name to be this wide.
bool has_right_width(const Attribute& attribute, bool is_morph) {
    const std::string& name = attribute.name;
    if (name == "POSITION" || name == "NORMAL" || name == "TRANSLATION" || name == "SCALE") return attribute.width == 3;
    if (name == "TANGENT") return attribute.width == (is_morph ? 3 : 4);
    if (name.starts_with("TEXCOORD_")) return attribute.width == 2;
    if (name.starts_with("COLOR_")) return attribute.width == 3 || attribute.width == 4;
    if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") || name == "ROTATION") return attribute.width == 4;
    return attribute.width >= 1 && attribute.width <= 4;
}

void check_streams(const Attributes& streams, std::size_t count, bool is_morph, const std::string& owner) {
    for (const Attribute& stream : streams) {
        require(has_right_width(stream, is_morph), "{} has {} numbers in each {}", owner, stream.width, stream.name);
        require(stream.values.size() == count * stream.width, "{} has {} of {}, but {} of another attribute", owner,
                stream.count(), stream.name, count);
        check_numbers(stream.values, owner, stream.name);
    }
}

/// Returns how many joints its skin needs.
std::size_t check_mesh(const Model& model, std::size_t index) {
    const Mesh& mesh = model.meshes[index];
    const std::string owner = mesh_label(model, index);
    check_numbers(mesh.weights, owner, "morph weights");
    float joints = 0;
    for (const Primitive& primitive : mesh.primitives) {
        require(find(primitive.attributes, "POSITION") != nullptr, "{} has no POSITION", owner);
        const std::size_t count = primitive.vertex_count();
        check_streams(primitive.attributes, count, false, owner);
        for (const Attributes& morph : primitive.morphs) check_streams(morph, count, true, owner);
        require(primitive.morphs.size() == mesh.morph_count(), "the pieces of {} differ in their morph targets", owner);
        require(none_or_in(primitive.material, model.materials), "the material of {} is out of range", owner);
        require(
            !primitive.indices.empty() && primitive.indices.size() % static_cast<std::size_t>(primitive.topology) == 0,
            "{} has an incomplete face", owner);
        const std::uint32_t highest = std::ranges::max(primitive.indices);
        require(highest < count, "{} has an index out of range: {}, with {} vertices", owner, highest, count);
        for (const InfluenceSet& set : influence_sets(primitive)) {
            for (std::size_t i = 0; i < set.joints->values.size(); ++i) {
                if (set.weights->values[i] <= 0) continue;
                const float joint = set.joints->values[i];
                require(joint >= 0 && joint <= 0xffff, "{} has a joint index out of range: {}", owner, joint);
                joints = std::max(joints, joint + 1);
            }
        }
    }
    return static_cast<std::size_t>(joints);
}

void check_nodes(const Model& model) {
    std::vector<std::size_t> joints_needed;
    std::vector<std::size_t> vertices(model.meshes.size());
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        joints_needed.push_back(check_mesh(model, mesh));
        for (const Primitive& primitive : model.meshes[mesh].primitives) {
            vertices[mesh] += std::max(primitive.vertex_count(), primitive.triangle_count());
        }
    }
    const WorldPose rest = rest_world_pose(model);
    std::size_t drawn = 0;
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        const Node& node = model.nodes[index];
        const std::string owner = node_label(model, index);
        require(std::ranges::all_of(rest.world[index].matrix().reshaped(), is_sane),
                "the transform of {} has a NaN or a number beyond {}", owner, limits::magnitude);
        require(none_or_in(node.skin, model.skins) && none_or_in(node.camera, model.cameras),
                "the skin or camera of {} is out of range", owner);
        check_numbers(node.weights, owner, "morph weights");
        if (node.mesh < 0) continue;
        check_streams(node.instances, copy_count(node), false, owner);
        drawn += copy_count(node) * vertices[node.mesh];
        require(drawn <= limits::drawn_vertices,
                "its nodes and instances draw more than {} vertices, which is the limit",
                grouped(limits::drawn_vertices));
        if (node.skin < 0) continue;
        const std::size_t joints = model.skins[node.skin].joints.size();
        require(joints_needed[node.mesh] <= joints, "{} has a joint index out of range: {}, with {}", owner,
                joints_needed[node.mesh] - 1, counted(joints, "joint"));
    }
}

void check_skin(const Model& model, const Skin& skin) {
    require(!skin.joints.empty(), "a skin has no joints");
    require(skin.inverse_binds.size() == skin.joints.size(), "a skin has {} joints but {} inverse bind matrices",
            skin.joints.size(), skin.inverse_binds.size());
    for (const int joint : skin.joints)
        require(joint >= 0 && none_or_in(joint, model.nodes), "a joint is out of range");
    for (const Affine& matrix : skin.inverse_binds) {
        require(std::ranges::all_of(matrix.matrix().reshaped(), is_sane),
                "an inverse bind matrix has a NaN or a number beyond {}", limits::magnitude);
    }
}

void check_track(const Model& model, const Track& track, const std::string& owner) {
    require(track.channel == Channel::pointer || (track.node >= 0 && none_or_in(track.node, model.nodes)),
            "{} drives a node that is out of range", owner);
    check_numbers(track.times_s, owner, "key times");
    check_numbers(track.keys.values, owner, "keys");
    require(!track.times_s.empty() && std::ranges::is_sorted(track.times_s), "the key times of {} go backwards", owner);
    const std::size_t tuples = track.times_s.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
    const bool any_width = track.channel == Channel::weights || track.channel == Channel::pointer;
    const std::size_t width = any_width ? track.keys.width : track.channel == Channel::rotation ? 4 : 3;
    require(width > 0 && track.keys.width == width && track.keys.values.size() == tuples * width,
            "{} has a track whose keys do not match its {} times", owner, track.times_s.size());
}

}  // namespace

void check_hierarchy(const Model& model) {
    require(model.nodes.size() <= limits::nodes, "it has {} nodes (limit {})", grouped(model.nodes.size()),
            grouped(limits::nodes));
    std::vector<int> listed(model.nodes.size());
    for (int parent = 0; parent < std::ssize(model.nodes); ++parent) {
        for (const int child : model.nodes[parent].children) {
            require(child >= 0 && none_or_in(child, model.nodes), "a child of node {} is out of range", parent);
            require(model.nodes[child].parent == parent && ++listed[child] == 1,
                    "{} has two parents, or is on a cycle of nodes", node_label(model, child));
        }
    }
    std::vector<int> depth(model.nodes.size());
    for (const int node : parents_first(model)) {
        const int parent = model.nodes[node].parent;
        depth[node] = parent < 0 ? 1 : depth[parent] + 1;
        require(depth[node] <= limits::node_depth, "its nodes are nested more than {} deep, which is the limit",
                limits::node_depth);
    }
    const auto unreached = std::ranges::find(depth, 0);
    if (unreached == depth.end()) return;
    require(false, "{} is on or under a cycle of nodes, which are their own ancestors",
            node_label(model, static_cast<int>(unreached - depth.begin())));
}

void check_morph_counts(const Model& model) {
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const std::size_t count = model.meshes[mesh].morph_count();
        require(count <= limits::morph_targets, "{} has {} morph targets (limit {})", mesh_label(model, mesh),
                grouped(count), grouped(limits::morph_targets));
    }
    std::size_t weights = 0;
    for (const Node& node : model.nodes) {
        require(none_or_in(node.mesh, model.meshes), "a node's mesh is out of range");
        if (node.mesh >= 0) weights += model.meshes[node.mesh].morph_count();
    }
    require(weights <= limits::morph_weights, "its nodes have {} morph weights between them (limit {})",
            grouped(weights), grouped(limits::morph_weights));
}

void check(const Model& model) {
    check_hierarchy(model);
    check_morph_counts(model);
    for (const Skin& skin : model.skins) check_skin(model, skin);
    check_nodes(model);
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        const std::string owner = clip_label(model, clip);
        for (const Track& track : model.clips[clip].tracks) check_track(model, track, owner);
    }
    for (const Material& material : model.materials) {
        for (const TextureSlot& slot : material.slots) {
            require(slot.texture >= 0 && none_or_in(slot.texture, model.textures), "a texture is out of range");
        }
    }
    for (const Texture& texture : model.textures)
        require(none_or_in(texture.image, model.images), "an image is out of range");
}

}  // namespace shipshape
