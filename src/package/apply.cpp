#include "package/apply.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "edit/empty_pivots.h"
#include "edit/move_pivot.h"
#include "model/descent.h"
#include "model/pose.h"
#include "package/tree.h"

namespace shipshape {
namespace {

Quat turn_of(const Entry& entry) {
    Quat turn = Quat::Identity();
    for (int axis = 0; axis < 3; ++axis)
        turn = Eigen::AngleAxisd(radians(entry.turn_deg[axis]), Vec3::Unit(axis)) * turn;
    return turn;
}

/// Puts a new node, at rest, between a node and its parent.
int wrap(Model& model, int node) {
    const int parent = model.nodes[node].parent;
    const int wrapper = add_node(model, {.name = "edit", .children = {node}}, -1);
    model.nodes[wrapper].parent = parent;
    model.nodes[node].parent = wrapper;
    if (parent >= 0) std::ranges::replace(model.nodes[parent].children, node, wrapper);
    for (Scene& scene : model.scenes) std::ranges::replace(scene.roots, node, wrapper);
    return wrapper;
}

void scale(Model& model, int node, const Vec3& factors) {
    if (factors.isOnes(0)) return;
    model.nodes[node].rest.scale.array() *= factors.array();
    model.nodes[node].matrix.reset();
    for (Clip& clip : model.clips) {
        for (Track& track : clip.tracks) {
            if (track.node != node || track.channel != Channel::scale) continue;
            for (std::size_t i = 0; i < track.keys.values.size(); ++i)
                track.keys.values[i] *= static_cast<float>(factors[static_cast<int>(i % 3)]);
        }
    }
}

/// An edit is along the axes that the model has before any edit, and is then carried by the edits above it.
void move(Model& model, const WorldPose& rest, const PackagePart& part) {
    const Node& node = model.nodes[part.index];
    if (node.skin >= 0)
        fail(part.name + " is skinned, so it follows its bones and cannot be moved", "move what holds its skeleton");
    const Mat3 parent = node.parent < 0 ? Mat3::Identity() : Mat3(rest.world[node.parent].linear());
    scale(model, part.index, part.scale);
    if (part.move_m.isZero(0) && part.turn_deg.isZero(0)) return;
    Affine change(parent.inverse() * turn_of(part) * parent);
    change.translation() =
        node.rest.translation + parent.inverse() * part.move_m - change.linear() * node.rest.translation;
    const std::optional<Problem> shear = attempt("", [&] {
        // A clip would put the node itself back where it was.
        if (is_animated(model, part.index)) {
            set_rest(model, wrap(model, part.index), change);
        } else {
            set_rest(model, part.index, change * to_matrix(node.rest));
        }
    });
    if (shear) {
        fail(part.name + " cannot be turned so: under its parent's uneven scale, it would shear",
             "apply the scales in the model, and import it again");
    }
}

/// Their nodes stay. Meshes that nothing draws any longer go.
void hide(Model& model, const std::vector<bool>& is_hidden) {
    std::vector<int> places(model.meshes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        Node& node = model.nodes[index];
        if (!is_hidden[index]) continue;
        if (node.mesh >= 0) places[node.mesh] = -1;
        node.mesh = node.skin = -1;
        node.weights.clear();
        node.instances.clear();
        Json extensions = from_json_text(node.carried.extensions.empty() ? "{}" : node.carried.extensions);
        if (extensions.erase("KHR_lights_punctual") > 0)
            node.carried.extensions = extensions.empty() ? "" : to_json_text(extensions);
    }
    for (const Node& node : model.nodes) {
        if (node.mesh >= 0) places[node.mesh] = 0;
    }
    std::vector<Mesh> kept;
    for (std::size_t mesh = 0; mesh < places.size(); ++mesh) {
        if (places[mesh] < 0) continue;
        places[mesh] = static_cast<int>(kept.size());
        kept.push_back(std::move(model.meshes[mesh]));
    }
    model.meshes = std::move(kept);
    for (Node& node : model.nodes) {
        if (node.mesh >= 0) node.mesh = places[node.mesh];
    }
    for (Clip& clip : model.clips)
        std::erase_if(clip.tracks,
                      [&](const Track& track) { return morphed_node(track) >= 0 && is_hidden[morphed_node(track)]; });
    std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
}

OrderedJson with_data(OrderedJson entry, const Entry& edits) {
    entry["fields"] = edits.fields;
    entry["components"] = edits.components;
    return entry;
}

OrderedJson add_placement(Model& model, const Placed& placed) {
    const int node =
        add_node(model, {.name = "placed_" + placed.id, .rest = {placed.move_m, turn_of(placed), placed.scale}}, -1);
    if (!model.scenes.empty()) model.scenes[std::max(model.scene, 0)].roots.push_back(node);
    return with_data({{"id", placed.id},
                      {"name", placed.name},
                      {"asset", placed.asset},
                      {"node", node},
                      {"move", tidy_list(placed.move_m)},
                      {"turn", tidy_list(placed.turn_deg)},
                      {"scale", tidy_list(placed.scale)},
                      {"hidden", placed.hidden}},
                     placed);
}

}  // namespace

OrderedJson apply_package(const Package& package, Model& model) {
    for (const PackagePart& part : package.parts) {
        if (part.index < std::ssize(model.nodes) && part_key(model, part.index) == part.node) continue;
        fail(fmt::format("its node {} is not {}, as object.json has it: the model was replaced by hand", part.index,
                         json_string(part.node)),
             "pair them again: shipshape package import DIR DIR/model.glb");
    }
    const WorldPose rest = rest_world_pose(model);
    for (const PackagePart& part : package.parts) {
        if (part.is_moved()) move(model, rest, part);
    }
    std::vector<bool> is_hidden(model.nodes.size());
    for (const PackagePart& part : package.parts) is_hidden[part.index] = part.hidden;
    is_hidden = with_descendants(model, is_hidden);
    if (std::ranges::any_of(package.parts, &Entry::hidden)) hide(model, is_hidden);

    OrderedJson facts{
        {"kind", package.kind ? package_kind_names.at(static_cast<std::size_t>(*package.kind)) : "scene"}};
    if (package.kind) facts["uid"] = package.own.id;
    if (!package.own.name.empty()) facts["name"] = package.own.name;
    facts = with_data(std::move(facts), package.own);
    facts["parts"] = OrderedJson::array();
    facts["placements"] = OrderedJson::array();
    for (const PackagePart& part : package.parts) {
        facts["parts"].push_back(
            with_data({{"id", part.id},
                       {"name", part.name},
                       {"node", part.index},
                       {"parent", part.parent < 0 ? OrderedJson() : OrderedJson(package.parts[part.parent].id)},
                       {"hidden", static_cast<bool>(is_hidden[part.index])}},
                      part));
    }
    for (const Placed& placed : package.placements) facts["placements"].push_back(add_placement(model, placed));
    return facts;
}

}  // namespace shipshape
