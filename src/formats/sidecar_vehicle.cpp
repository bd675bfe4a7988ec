#include "formats/sidecar_vehicle.h"

#include <algorithm>

#include "base/field.h"
#include "base/text.h"
#include "contract/own_extras.h"
#include "model/pose.h"

namespace shipshape {
namespace {

OrderedJson node_named(const Model& model, const Field& name) {
    const auto node = std::ranges::find(model.nodes, name.text(), &Node::name);
    if (node == model.nodes.end()) name.refuse("names no node");
    return node - model.nodes.begin();
}

OrderedJson mount_entry(const Model& model, const Field& mount) {
    OrderedJson entry;
    for (const char* joint : {"traverse", "elevate"}) {
        if (mount[joint]) entry[joint] = node_named(model, mount[joint]);
    }
    entry["muzzle"] = node_named(model, mount["muzzle"]);
    entry["limits"] = OrderedJson::array();
    for (const Field& sector : mount["limits"].items()) {
        OrderedJson spans = OrderedJson::array();
        for (const Field& span : sector["elevations"].items()) spans.push_back(span.numbers(2));
        entry["limits"].push_back(
            {{"from", sector["from"].number()}, {"to", sector["to"].number()}, {"elevations", spans}});
    }
    return entry;
}

/// Placing may turn and scale the vehicle; its mass stays.
void add_mass(const Field& physics, const Affine& to_model, OrderedJson& entry) {
    if (physics["mass"].number() <= 0) physics["mass"].refuse("must be more than 0");
    const Mat3 inertia(physics["inertia"].numbers(9).data());
    const Mat3 turned = to_model.linear() * inertia * to_model.linear().transpose();
    entry["mass"] = physics["mass"].number();
    entry["center"] = tidy_list(Vec3(to_model * Vec3(physics["center"].numbers(3).data())));
    entry["inertia"] = tidy_list(turned.reshaped());
}

void add_node_keys(const Model& model, int node, const Field& own, const Affine& to_model, OrderedJson& keys) {
    if (own["marker"].flag_or(false)) {
        keys["markers"][model.nodes[node].name] = {{"node", node},
                                                   {"origin", tidy_list(Vec3(to_model.translation()))},
                                                   {"forward", tidy_list(Vec3(to_model.linear().col(2).normalized()))}};
    }
    for (const auto& [name, mount] : own["mounts"].members()) keys["mounts"][name] = mount_entry(model, mount);
    if (own["physics"]) add_mass(own["physics"], to_model, keys["physics"]);
    for (const Field& hull : own["hulls"].items()) {
        if (hull.size() < 12 || hull.size() % 3 != 0) hull.refuse("must be x, y and z of four or more points");
        keys["physics"]["hulls"].push_back({{"node", node}, {"points", hull.numbers(hull.size())}});
    }
    for (const char* key : {"proofs", "provenance"}) {
        if (own[key]) keys[key] = own[key].json();
    }
}

}  // namespace

void add_vehicle_keys(const Model& model, OrderedJson& sidecar) {
    OrderedJson keys = OrderedJson::object();
    for (std::size_t i = 0; i < model.materials.size(); ++i) {
        const Json role = own_extra({model.materials[i].extras}, "role");
        if (role.is_string()) keys["roles"][role.get<std::string>()].push_back(i);
    }
    const WorldPose rest = rest_world_pose(model);
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const Json own = own_extras(model.nodes[node].carried);
        if (!own.is_object()) continue;
        // The key gives an error its path, from the node down.
        const std::string label = node_label(model, node) + ": extras.shipshape";
        const Json labelled{{label, own}};
        add_node_keys(model, node, Field(labelled, "correct that custom property, or import it again")[label],
                      rest.world[node], keys);
    }
    for (const char* key : {"roles", "markers", "mounts", "physics", "proofs", "provenance"}) {
        if (keys.contains(key)) sidecar[key] = std::move(keys[key]);
    }
}

}  // namespace shipshape
