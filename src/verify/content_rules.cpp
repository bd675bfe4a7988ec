#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

class ContentCheck {
public:
    ContentCheck(const Pairing& pairing, Findings& findings)
        : pairing_(pairing), source_(pairing.master.model), copy_(pairing.copy), findings_(findings) {}

    void run() {
        for (const auto& [owner, group] : pairing_.groups) {
            for (const int node : group.in_master) check_mesh(node, owner, group);
        }
        check_skins();
        check_materials();
        check_attachments();
        check_extras(source_.carried.extras, copy_.carried.extras, "the file");
        check_extras(source_.asset.extras, copy_.asset.extras, "the asset");
        for (std::size_t i = 0; i < source_.scenes.size(); ++i) {
            check_extras(source_.scenes[i].carried.extras,
                         i < copy_.scenes.size() ? copy_.scenes[i].carried.extras : "", fmt::format("scene {}", i));
        }
        if (source_.copyright != copy_.copyright)
            findings_.soft_failure("copyright-missing", "the copyright line is missing or changed", pairing_.remedy);
    }

private:
    /// An optimiser may split, merge or reorder things, so any one of the candidates may carry the properties.
    void check_extras(const std::string& before, const std::vector<std::string>& candidates, const std::string& owner) {
        const auto keeps = [&](const std::string& after) { return first_loss(before, after, "extras").empty(); };
        if (keeps("") || std::ranges::any_of(candidates, keeps)) return;
        const std::string lost = first_loss(before, candidates.empty() ? "" : candidates.front(), "extras");
        findings_.fail("property-missing", fmt::format("{} of {} is missing or changed", lost, owner), pairing_.remedy);
    }

    void check_extras(const std::string& before, const std::string& after, const std::string& owner) {
        check_extras(before, std::vector{after}, owner);
    }

    void check_mesh(int node, int owner, const MeshGroup& group) {
        const Mesh& mesh = source_.meshes[source_.nodes[node].mesh];
        const std::string label = node_label(source_, node);
        if (group.in_copy.empty()) {
            // Where the node has gone as well, that has been reported.
            if (owner == node || source_.nodes[node].name.starts_with(mesh_child_prefix)) {
                findings_.fail("mesh-missing",
                               "the triangles of " + group_label(pairing_, owner) + " are no longer under it",
                               pairing_.remedy);
            }
            return;
        }
        std::set<int> meshes;
        for (const int holder : group.in_copy) meshes.insert(copy_.nodes[holder].mesh);
        std::vector<std::string> mesh_extras;
        std::vector<std::string> primitive_extras;
        for (const int twin : meshes) {
            mesh_extras.push_back(copy_.meshes[twin].carried.extras);
            for (const Primitive& primitive : copy_.meshes[twin].primitives)
                primitive_extras.push_back(primitive.carried.extras);
        }
        if (mesh.morph_count() > 0 && !check_morphs(node, group)) return;
        check_extras(mesh.carried.extras, mesh_extras, "the mesh of " + label);
        for (const Primitive& primitive : mesh.primitives)
            check_extras(primitive.carried.extras, primitive_extras, "a primitive of " + label);
    }

    /// Returns whether the targets and their names are there.
    bool check_morphs(int node, const MeshGroup& group) {
        const Mesh& mesh = source_.meshes[source_.nodes[node].mesh];
        const auto twin = std::ranges::find_if(group.in_copy, [&](int holder) {
            const Mesh& other = copy_.meshes[copy_.nodes[holder].mesh];
            return other.morph_count() == mesh.morph_count() &&
                   (mesh.morph_names.empty() || other.morph_names == mesh.morph_names);
        });
        const std::string label = node_label(source_, node);
        if (twin == group.in_copy.end()) {
            findings_.fail(
                "morph-missing",
                fmt::format("morph targets of {} are missing or renamed; its source has {}", label,
                            mesh.morph_names.empty() ? std::to_string(mesh.morph_count()) : some_of(mesh.morph_names)),
                pairing_.remedy);
            return false;
        }
        const auto is_near = [](float a, float b) { return std::abs(a - b) < 1e-4F; };
        if (!std::ranges::equal(default_weights(source_, node), default_weights(copy_, *twin), is_near)) {
            findings_.soft_failure("morph-weights-changed", "the default morph weights of " + label + " have changed",
                                   pairing_.remedy);
        }
        return true;
    }

    void check_skins() {
        std::map<std::vector<int>, std::vector<std::string>> extras_by_joints;
        for (const Skin& skin : copy_.skins) extras_by_joints[skin.joints].push_back(skin.carried.extras);
        std::set<int> in_use;
        for (const Node& node : source_.nodes) in_use.insert(node.skin);
        in_use.erase(-1);
        for (const int index : in_use) {
            const Skin& skin = source_.skins[index];
            std::vector<int> joints;
            joints.reserve(skin.joints.size());
            for (const int joint : skin.joints) joints.push_back(pairing_.match.to_copy[joint]);
            // A bone that is gone has been reported as that.
            if (std::ranges::find(joints, -1) != joints.end()) continue;
            const std::string label = skin.name.empty() ? fmt::format("skin {}", index) : "the skin " + skin.name;
            if (const auto twin = extras_by_joints.find(joints); twin != extras_by_joints.end()) {
                check_extras(skin.carried.extras, twin->second, label);
            } else {
                findings_.fail("joints-changed", "no skin has the joints of " + label + " in their order",
                               pairing_.remedy);
            }
        }
    }

    void check_materials() {
        std::map<std::string, std::vector<const Material*>> by_name;
        for (const Material& material : copy_.materials) by_name[material.name].push_back(&material);
        std::set<int> in_use;
        for (const Mesh& mesh : source_.meshes) {
            for (const Primitive& primitive : mesh.primitives) in_use.insert(primitive.material);
        }
        std::vector<std::string> missing;
        for (int index = 0; index < std::ssize(source_.materials); ++index) {
            if (!in_use.contains(index) && !findings_.is_exact()) continue;
            const Material& material = source_.materials[index];
            const std::string label = material.name.empty() ? std::to_string(index) : material.name;
            const std::vector<const Material*>& twins = by_name[material.name];
            const auto has_extensions = [&](const Material* twin) {
                return std::ranges::includes(twin->extension_names, material.extension_names);
            };
            if (std::ranges::none_of(twins, has_extensions)) missing.push_back(label);
            if (material.extras.empty()) continue;
            std::vector<std::string> extras;
            extras.reserve(twins.size());
            for (const Material* twin : twins) extras.push_back(twin->extras);
            check_extras(material.extras, extras, "the material " + label);
        }
        if (!missing.empty()) {
            findings_.soft_failure("material-missing",
                                   "materials are missing, renamed or without their extensions: " + some_of(missing),
                                   pairing_.remedy);
        }
    }

    /// Cameras and lights may move to an added child, as meshes do.
    void check_attachments() {
        const auto is_lit = [](const Node& node) {
            return node.carried.extensions.find("KHR_lights_punctual") != std::string::npos;
        };
        std::set<int> with_camera;
        std::set<int> with_light;
        for (std::size_t node = 0; node < copy_.nodes.size(); ++node) {
            if (copy_.nodes[node].camera >= 0) with_camera.insert(pairing_.owner[node]);
            if (is_lit(copy_.nodes[node])) with_light.insert(pairing_.owner[node]);
        }
        for (int node = 0; node < std::ssize(source_.nodes); ++node) {
            if (source_.nodes[node].camera >= 0 && !with_camera.contains(node)) {
                findings_.soft_failure("camera-missing", "the camera of " + node_label(source_, node) + " is missing",
                                       pairing_.remedy);
            }
            if (is_lit(source_.nodes[node]) && !with_light.contains(node)) {
                findings_.soft_failure("light-missing", "the light of " + node_label(source_, node) + " is missing",
                                       pairing_.remedy);
            }
        }
    }

    const Pairing& pairing_;
    const Model& source_;
    const Model& copy_;
    Findings& findings_;
};

}  // namespace

void check_content(const Pairing& lod, Findings& findings) {
    ContentCheck(lod, findings).run();
}

}  // namespace shipshape
