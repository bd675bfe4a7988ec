#include "edit/flatten.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "edit/physics_indices.h"
#include "edit/share_atlas.h"
#include "model/descent.h"

namespace shipshape {
namespace {

/// A mesh that many nodes share stays shared, when copying it would add more triangles than this.
constexpr std::size_t most_added_triangles = 1'000'000;

struct Member {
    int node = -1;
    Affine to_anchor;
};

bool is_plain(const Mesh& mesh) {
    const auto is_plain_primitive = [](const Primitive& primitive) {
        return primitive.topology == Topology::triangles && primitive.morphs.empty() &&
               primitive.carried.extras.empty() && primitive.carried.extensions.empty();
    };
    return mesh.carried.extras.empty() && mesh.carried.extensions.empty() &&
           std::ranges::all_of(mesh.primitives, is_plain_primitive);
}

/// The nodes whose meshes may merge, by their anchor; -1 is the scene.
std::map<int, std::vector<Member>> find_members(const Model& model, const Unit& unit, const KeepList& keep,
                                                const std::vector<bool>& is_collider) {
    const std::vector<bool> is_kept = kept_nodes(model, unit, keep);
    const std::vector<bool> is_anchor = anchor_nodes(model, unit, keep);
    const std::vector<bool> is_shown = shown_nodes(model);
    std::vector<std::size_t> users(model.meshes.size());
    for (const Node& node : model.nodes) {
        if (node.mesh >= 0) ++users[node.mesh];
    }
    std::vector<Member> anchors(model.nodes.size());
    std::map<int, std::vector<Member>> members;
    for (const int index : parents_first(model)) {
        const Node& node = model.nodes[index];
        const Member above = node.parent < 0 ? Member{-1, Affine::Identity()} : anchors[node.parent];
        const Member& own = anchors[index] = is_anchor[index]
                                                 ? Member{index, Affine::Identity()}
                                                 : Member{above.node, above.to_anchor * to_matrix(node.rest)};
        // A kept part's mesh is on its child.
        const bool holds_kept_mesh =
            is_kept[index] || (node.parent >= 0 && is_kept[node.parent] &&
                               node.name == std::string(mesh_child_prefix) + model.nodes[node.parent].name);
        if (node.mesh < 0 || holds_kept_mesh || is_collider[index] || !is_shown[index] || node.skin >= 0 ||
            !node.instances.empty())
            continue;
        const Mesh& mesh = model.meshes[node.mesh];
        // Engines disagree on the handedness of mirrored tangents, so each is left to draw them its own way.
        const auto has_tangents = [](const Primitive& primitive) {
            return find(primitive.attributes, "TANGENT") != nullptr;
        };
        if (own.to_anchor.linear().determinant() < 0 && std::ranges::any_of(mesh.primitives, has_tangents)) continue;
        if (is_plain(mesh) && std::isnormal(own.to_anchor.linear().determinant()) &&
            (users[node.mesh] - 1) * triangle_count(mesh) <= most_added_triangles)
            members[own.node].push_back({index, own.to_anchor});
    }
    return members;
}

void transform(Primitive& primitive, const Affine& frame) {
    const bool is_mirrored = frame.linear().determinant() < 0;
    const Mat3 for_normals = frame.linear().inverse().transpose();
    for (Attribute& attribute : primitive.attributes) {
        const bool is_position = attribute.name == "POSITION";
        const bool is_tangent = attribute.name == "TANGENT";
        if (!is_position && !is_tangent && attribute.name != "NORMAL") continue;
        for (std::size_t v = 0; v < attribute.count(); ++v) {
            const Vec3 old = attribute.vec3(v);
            const Vec3 moved = is_position ? Vec3(frame * old)
                                           : ((is_tangent ? Mat3(frame.linear()) : for_normals) * old).normalized();
            std::ranges::transform(moved, attribute.at(v).begin(),
                                   [](double value) { return static_cast<float>(value); });
        }
    }
    for (std::size_t i = 0; is_mirrored && i < primitive.indices.size(); i += 3)
        std::swap(primitive.indices[i + 1], primitive.indices[i + 2]);
}

void append_primitive(Primitive& whole, const Primitive& more) {
    const auto first = static_cast<std::uint32_t>(whole.vertex_count());
    for (const std::uint32_t index : more.indices) whole.indices.push_back(first + index);
    for (std::size_t i = 0; i < whole.attributes.size(); ++i)
        std::ranges::copy(more.attributes[i].values, std::back_inserter(whole.attributes[i].values));
}

/// Primitives with equal keys can be one.
std::string batch_key(const Primitive& primitive, const std::vector<int>& firsts) {
    std::string key = std::to_string(primitive.material < 0 ? -1 : firsts[primitive.material]);
    for (const Attribute& attribute : primitive.attributes)
        key += fmt::format(" {}:{}:{}:{}", attribute.name.size(), attribute.name, attribute.width,
                           static_cast<int>(attribute.storage));
    return key;
}

/// Less those that have nothing to merge with, which keep their meshes.
std::vector<Member> with_partners(const Model& model, std::vector<Member> members, const std::vector<int>& firsts) {
    std::map<std::string, int> counts;
    for (const Member& member : members) {
        for (const Primitive& primitive : model.meshes[model.nodes[member.node].mesh].primitives)
            ++counts[batch_key(primitive, firsts)];
    }
    std::erase_if(members, [&](const Member& member) {
        return std::ranges::all_of(
            model.meshes[model.nodes[member.node].mesh].primitives,
            [&](const Primitive& primitive) { return counts[batch_key(primitive, firsts)] == 1; });
    });
    return members;
}

void merge(Model& model, int anchor, const std::vector<Member>& members, const std::vector<int>& firsts) {
    Mesh merged{.name = "flattened"};
    std::map<std::string, std::size_t> batches;
    int holder = -1;
    for (const auto& [index, to_anchor] : members) {
        Node& node = model.nodes[index];
        for (Primitive primitive : model.meshes[std::exchange(node.mesh, -1)].primitives) {
            transform(primitive, to_anchor);
            const auto [batch, is_new] = batches.try_emplace(batch_key(primitive, firsts), merged.primitives.size());
            if (is_new) {
                merged.primitives.push_back(std::move(primitive));
            } else {
                append_primitive(merged.primitives[batch->second], primitive);
            }
        }
        const bool is_mesh_child =
            node.parent == anchor && node.name.starts_with(mesh_child_prefix) && to_anchor.matrix().isIdentity(0);
        if (holder < 0 && (index == anchor || is_mesh_child)) holder = index;
    }
    if (holder < 0) {
        holder = add_node(model, {.name = "flattened"}, anchor);
        if (anchor < 0 && !model.scenes.empty()) model.scenes.front().roots.push_back(holder);
    }
    model.nodes[holder].mesh = static_cast<int>(model.meshes.size());
    model.meshes.push_back(std::move(merged));
}

/// Those of `emptied` that no node draws any more, and that are no collider's shape.
void drop_meshes(Model& model, std::set<int> emptied) {
    for (const Node& node : model.nodes) emptied.erase(node.mesh);
    for_each_physics_index(model, "mesh", model.meshes.size(), [&](int& mesh) { emptied.erase(mesh); });
    std::vector<int> renumbered;
    std::vector<Mesh> kept;
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
        renumbered.push_back(static_cast<int>(kept.size()));
        if (!emptied.contains(mesh)) kept.push_back(std::move(model.meshes[mesh]));
    }
    for_each_physics_index(model, "mesh", renumbered.size(), [&](int& mesh) { mesh = renumbered[mesh]; });
    model.meshes = std::move(kept);
    for (Node& node : model.nodes) node.mesh = node.mesh < 0 ? -1 : renumbered[node.mesh];
}

}  // namespace

void flatten(Model& model, const Unit& unit, const KeepList& keep) {
    std::vector<bool> is_collider(model.nodes.size());
    for_each_physics_index(model, "node", model.nodes.size(), [&](int& node) { is_collider[node] = true; });
    const std::map<int, std::vector<Member>> groups =
        find_members(model, unit, keep, with_descendants(model, is_collider));
    std::set<int> meshes;
    std::set<int> materials;
    for (const auto& [anchor, members] : groups) {
        std::set<int> here;
        for (const Member& member : members) {
            meshes.insert(model.nodes[member.node].mesh);
            for (const Primitive& primitive : model.meshes[model.nodes[member.node].mesh].primitives)
                here.insert(primitive.material);
        }
        if (here.size() > 1) materials.merge(here);
    }
    const std::vector<int> firsts = share_atlases(model, materials);
    for (const auto& [anchor, members] : groups) {
        const std::vector<Member> merging = with_partners(model, members, firsts);
        if (!merging.empty()) merge(model, anchor, merging, firsts);
    }
    drop_meshes(model, std::move(meshes));
}

}  // namespace shipshape
