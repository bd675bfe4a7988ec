#include "contract/parts.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "contract/joint_json.h"
#include "contract/names.h"
#include "contract/own_extras.h"
#include "model/descent.h"

namespace shipshape {
namespace {

std::optional<Joint> declared_joint(const Model& model, int node) {
    const Json joint = own_extra(model.nodes[node].carried, "joint");
    if (joint.is_null() || joint == false) return std::nullopt;
    // The key gives an error its path, from the node down.
    const std::string label = node_label(model, node) + ": extras.shipshape.joint";
    const Json labelled{{label, joint}};
    return read_joint(Field(labelled, "correct that custom property in the source")[label]);
}

/// Nodes that a name cannot make parts: bones, what hangs from them, skinned meshes, animated nodes, and those whose
/// joint is `false`.
std::vector<bool> beyond_names(const Model& model) {
    std::vector<bool> moved = with_descendants(model, bone_flags(model));
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].skin >= 0 || own_extra(model.nodes[node].carried, "joint") == false) moved[node] = true;
    }
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) {
            if (track.channel < Channel::weights) moved[track.node] = true;
        }
    }
    return moved;
}

Part measure_part(const Model& model, const WorldPose& rest, int node, Joint joint) {
    Part part{node, std::move(joint), rest.world[node].translation()};
    part.axis_in_model = (rest.world[node].linear() * part.joint.axis).normalized();
    for (const Vec3& point : carried_surface(model, rest, node).points) {
        const Vec3 offset = point - part.origin_in_model;
        part.reach_m = std::max(part.reach_m, offset.norm());
        part.radius_m = std::max(part.radius_m, offset.cross(part.axis_in_model).norm());
    }
    return part;
}

}  // namespace

std::optional<Joint> joint_by_name(std::string_view name, const Conventions& conventions) {
    const auto found = conventions.part_words.find(first_word(name));
    return found == conventions.part_words.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Joint> joint_by_any_word(std::string_view name, const Conventions& conventions) {
    for (std::string word : words_of(name)) {
        if (!conventions.part_words.contains(word) && word.ends_with('s')) word.pop_back();
        if (std::optional<Joint> joint = joint_by_name(word, conventions)) return joint;
    }
    return std::nullopt;
}

std::vector<Part> find_parts(const Model& model, const Conventions& conventions) {
    const std::vector<bool> moved = beyond_names(model);
    const WorldPose rest = rest_world_pose(model);
    std::vector<Part> parts;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const std::string& name = model.nodes[node].name;
        std::optional<Joint> joint = declared_joint(model, node);
        const auto settled = conventions.part_by_node.find(name);
        if (settled != conventions.part_by_node.end() && (settled->second || !joint)) {
            joint = settled->second;
        } else if (!joint && !moved[node]) {
            joint = joint_by_name(name, conventions);
        }
        if (joint) parts.push_back(measure_part(model, rest, node, *joint));
    }
    return parts;
}

std::vector<LikelyPart> find_likely_parts(const Model& model, const Conventions& conventions,
                                          const std::vector<Part>& parts) {
    std::vector<bool> passed_over = beyond_names(model);
    std::vector<bool> in_part(model.nodes.size());
    for (const Part& part : parts) in_part[part.node] = true;
    std::vector<LikelyPart> likely;
    for (const int node : parents_first(model)) {
        const Node& candidate = model.nodes[node];
        if (candidate.parent >= 0 && in_part[candidate.parent]) in_part[node] = true;
        if (in_part[node] || passed_over[node] || conventions.part_by_node.contains(candidate.name)) continue;
        if (candidate.mesh < 0 && candidate.children.empty()) continue;
        if (const std::optional<Joint> joint = joint_by_any_word(candidate.name, conventions))
            likely.push_back({node, *joint});
    }
    return likely;
}

Surface carried_surface(const Model& model, const WorldPose& world_pose, int node) {
    Surface surface;
    std::vector<int> nodes{node};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Node& held = model.nodes[nodes[i]];
        if (held.skin < 0) append_node(surface, model, world_pose, nodes[i]);
        nodes.insert(nodes.end(), held.children.begin(), held.children.end());
    }
    return surface;
}

void move_all_parts(const std::vector<Part>& parts, double size_m, int variant, std::span<const int> nodes,
                    Pose& pose) {
    for (const auto& part : parts) {
        const int node = nodes.empty() ? part.node : nodes[part.node];
        const Joint& joint = part.joint;
        const double usual = joint.kind == JointKind::spin ? 161 : joint.kind == JointKind::slide ? size_m / 10 : 30;
        const double furthest =
            joint.range ? std::ranges::max(*joint.range, {}, [](double end) { return std::abs(end); }) : usual;
        if (node >= 0) move_joint(joint, furthest * (variant == 0 ? 1 : 0.7), pose.local[node]);
    }
}

void move_joint(const Joint& joint, double amount, Trs& local) {
    if (joint.kind == JointKind::slide) {
        local.translation += local.rotation * (amount * joint.axis);
    } else {
        local.rotation = local.rotation * Quat(Eigen::AngleAxisd(radians(amount), joint.axis));
    }
}

}  // namespace shipshape
