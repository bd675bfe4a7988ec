#include "cad/compare.h"

#include <map>

#include <fmt/format.h>

#include "base/hash.h"
#include "contract/own_extras.h"
#include "contract/parts.h"
#include "gltf/material_json.h"

namespace shipshape::scad {
namespace {

/// Everything about an import that a user would name, and its value.
using Facts = std::map<std::string, Json>;

std::string hash_of(const Mesh& mesh) {
    Hasher hasher;
    for (const Primitive& primitive : mesh.primitives) {
        hasher.add(bytes_of(primitive.indices));
        for (const Attribute& attribute : primitive.attributes) hasher.add(bytes_of(attribute.values));
    }
    return hasher.hex();
}

void add_root_facts(const Json& own, Facts& facts) {
    const Json provenance = own.value("provenance", Json::object());
    facts["OpenSCAD's version"] = provenance.value("openscad", Json());
    facts["the manifest"] = provenance.value("manifest", Json());
    facts["the source"] = provenance.value("source", Json());
    const Json includes = provenance.value("includes", Json::object());
    for (const auto& [name, hash] : includes.items()) facts["the include " + name] = hash;
    const Json mounts = own.value("mounts", Json::object());
    for (const auto& [name, mount] : mounts.items()) facts["the mount " + name] = mount;
    facts["the mass, its centre or its inertia"] = own.value("physics", Json());
}

Facts facts_of(const Model& model) {
    Facts facts;
    for (const Material& material : model.materials)
        facts["the colour group " + material.name] = write_material(material);
    for (const Node& node : model.nodes) {
        const Json own = own_extras(node.carried).is_object() ? own_extras(node.carried) : Json::object();
        const bool is_mesh_child = node.name.starts_with(mesh_child_prefix);
        const std::string name = node.name.substr(is_mesh_child ? mesh_child_prefix.size() : 0);
        if (node.mesh >= 0) {
            const Mesh& mesh = model.meshes[node.mesh];
            facts["the shape of " + name] = hash_of(mesh);
            const int material = mesh.primitives.empty() ? -1 : mesh.primitives[0].material;
            if (material >= 0) facts["the colour of " + name] = model.materials[material].name;
        }
        if (node.parent < 0) add_root_facts(own, facts);
        if (node.parent < 0 || is_mesh_child) continue;
        const Affine rest = to_matrix(node.rest);
        facts[(own.contains("marker") ? "the marker " : "the place of ") + name] = {
            model.nodes[node.parent].name, std::vector(rest.data(), rest.data() + 12)};
        if (own.value("joint", Json()).is_object()) facts["the joint of " + name] = own["joint"];
        if (own.contains("hulls")) facts["the set of hulls of " + name] = own["hulls"];
    }
    return facts;
}

}  // namespace

std::vector<std::string> changes(const Model& before, const Model& after) {
    const Facts was = facts_of(before);
    const Facts is = facts_of(after);
    std::vector<std::string> phrases;
    for (const auto& [what, value] : is) {
        const auto old = was.find(what);
        if (old == was.end()) {
            phrases.push_back(what + " is new");
        } else if (old->second != value) {
            const bool is_short =
                what.starts_with("the joint") || what.starts_with("OpenSCAD") || what.starts_with("the colour of");
            phrases.push_back(
                what + " has changed" +
                (is_short ? fmt::format(" from {} to {}", to_json_text(old->second), to_json_text(value)) : ""));
        }
    }
    for (const auto& [what, value] : was) {
        if (!is.contains(what)) phrases.push_back(what + " is gone");
    }
    return phrases;
}

}  // namespace shipshape::scad
