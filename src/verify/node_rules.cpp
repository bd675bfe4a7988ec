#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

/// Why a game needs a node, the weightiest reason last.
enum class Role : std::uint8_t { none, property, bone, socket, part };
constexpr std::array<std::string_view, 5> role_names{"node", "property", "bone", "socket", "part"};

std::vector<Role> roles_of(const Master& master) {
    const std::vector<bool> is_bone = bone_flags(master.model);
    std::vector<Role> roles(is_bone.size());
    for (std::size_t node = 0; node < roles.size(); ++node) {
        const std::string& extras = master.model.nodes[node].carried.extras;
        if (!extras.empty() && extras != "{}") roles[node] = Role::property;
        if (is_bone[node]) roles[node] = Role::bone;
    }
    for (const Socket& socket : master.unit.sockets) {
        if (socket.node >= 0) roles[socket.node] = Role::socket;
    }
    for (const Part& part : master.unit.parts) roles[part.node] = Role::part;
    return roles;
}

/// Nodes that share a fault, reported together: an optimiser that drops one usually drops dozens.
class NodeFaults {
public:
    void add(Role role, std::string_view fault, std::string label) {
        labels_[{role, fault}].push_back(std::move(label));
    }

    void report(const Pairing& pairing, Findings& findings) const {
        for (const auto& [key, labels] : labels_) {
            const auto [role, fault] = key;
            const std::string_view noun = role_names.at(static_cast<std::size_t>(role));
            const std::string_view how = fault == "missing"      ? "missing or renamed"
                                         : fault == "reparented" ? "under another parent"
                                         : fault == "moved"      ? "not at the same rest transform"
                                                                 : "not in the same order";
            const std::string_view thing = role == Role::property ? "custom-property holder" : noun;
            std::string message =
                labels.size() == 1 ? fmt::format("the {} {} is {}", thing, labels.front(), how)
                                   : fmt::format("{} are {}: {}", counted(labels.size(), thing), how, some_of(labels));
            const std::string& remedy =
                fault == "missing" && role != Role::bone ? pairing.pivot_remedy : pairing.remedy;
            std::string rule = fmt::format("{}-{}", noun, fault);
            if (role == Role::none) {
                findings.soft_failure(std::move(rule), std::move(message), remedy);
            } else {
                findings.fail(std::move(rule), std::move(message), remedy);
            }
        }
    }

private:
    std::map<std::pair<Role, std::string_view>, std::vector<std::string>> labels_;
};

bool is_same_transform(const Trs& a, const Trs& b, double tolerance) {
    const Affine x = to_matrix(a);
    const Affine y = to_matrix(b);
    return (x.linear() - y.linear()).norm() <= tolerance * x.linear().norm() &&
           (x.translation() - y.translation()).norm() <= tolerance * (x.translation().norm() + 1e-3);
}

bool keeps_child_order(const Pairing& pairing, int node) {
    std::vector<int> expected;
    for (const int child : pairing.master.model.nodes[node].children) {
        const int twin = pairing.match.to_copy[child];
        if (twin >= 0 && pairing.copy.nodes[twin].parent == pairing.match.to_copy[node]) expected.push_back(child);
    }
    std::vector<int> found;
    for (const int child : pairing.copy.nodes[pairing.match.to_copy[node]].children) {
        const int twin = pairing.match.to_source[child];
        if (twin >= 0 && pairing.master.model.nodes[twin].parent == node) found.push_back(twin);
    }
    return expected == found;
}

void check_hierarchy_kept(const Pairing& pairing, Findings& findings) {
    const Model& source = pairing.master.model;
    const std::vector<Role> roles = roles_of(pairing.master);
    NodeFaults faults;
    for (int index = 0; index < std::ssize(source.nodes); ++index) {
        const Node& node = source.nodes[index];
        const int twin = pairing.match.to_copy[index];
        const bool is_mesh_child = node.name.starts_with(mesh_child_prefix) && roles[index] == Role::none;
        if (twin < 0) {
            if (!is_mesh_child || findings.is_exact()) faults.add(roles[index], "missing", node_label(source, index));
            continue;
        }
        if (is_reparented(source, pairing.copy, pairing.match, index)) {
            faults.add(roles[index], "reparented", node_label(source, index));
        } else if (!is_same_transform(node.rest, pairing.copy.nodes[twin].rest, findings.is_exact() ? 1e-7 : 1e-4)) {
            // Other optimisers fold a mesh's quantisation into its node. That harms only parts, which have their own
            // rule.
            const bool may_hold_offset = !findings.is_exact() && (node.mesh >= 0 || roles[index] == Role::part);
            if (!may_hold_offset) faults.add(Role::none, "moved", node_label(source, index));
        }
        if (!keeps_child_order(pairing, index) || (findings.is_exact() && twin != index)) {
            faults.add(Role::none, "reordered", node_label(source, index));
        }
        const std::string lost = first_loss(node.carried.extras, pairing.copy.nodes[twin].carried.extras, "extras");
        if (!lost.empty()) {
            findings.fail("property-missing",
                          fmt::format("{} of {} is missing or changed", lost, node_label(source, index)),
                          pairing.remedy);
        }
    }
    faults.report(pairing, findings);
}

void check_part(const Pairing& pairing, const Part& part, const WorldPose& rest, Findings& findings) {
    const int twin = pairing.match.to_copy[part.node];
    if (twin < 0) return;
    const CheckLimits& limits = pairing.master.conventions.limits;
    const std::string name = node_label(pairing.master.model, part.node);
    const bool holds_mesh = pairing.copy.nodes[twin].mesh >= 0;
    const double reach_m = part.reach_m > 0 ? part.reach_m : pairing.master.unit.size_m / 4;
    const double moved = (rest.world[twin].translation() - part.origin_in_model).norm() / reach_m;
    if (moved > limits.part_share) {
        findings.fail("pivot-moved",
                      fmt::format("{} turns {} of its reach from its source's pivot (limit {}){}", name, percent(moved),
                                  percent(limits.part_share),
                                  holds_mesh ? "; the node holds its own mesh, so quantisation shifted it" : ""),
                      pairing.pivot_remedy);
    }
    const double tilt_deg = angle_deg(rest.world[twin].linear() * part.joint.axis, part.axis_in_model);
    if (tilt_deg > limits.angle_deg) {
        findings.fail(
            "pivot-tilted",
            fmt::format("the axis of {} is {:.3g}° from its source's (limit {}°)", name, tilt_deg, limits.angle_deg),
            pairing.pivot_remedy);
    }
    if (holds_mesh)
        findings.fail("mesh-on-pivot", name + " carries its mesh directly, and is not an empty pivot node",
                      pairing.pivot_remedy);
    for (const int child : pairing.copy.nodes[twin].children) {
        const std::string& child_name = pairing.copy.nodes[child].name;
        if (pairing.match.to_source[child] >= 0 || !joint_by_name(child_name, pairing.master.conventions)) continue;
        findings.fail("turns-twice",
                      fmt::format("{}, added under {}, is named like a part and would turn twice", child_name, name),
                      "call it geo_" + name);
    }
}

void check_socket(const Pairing& pairing, int node, const WorldPose& before, const WorldPose& after,
                  Findings& findings) {
    const int twin = pairing.match.to_copy[node];
    if (twin < 0) return;
    const CheckLimits& limits = pairing.master.conventions.limits;
    const std::string name = node_label(pairing.master.model, node);
    const double moved =
        (after.world[twin].translation() - before.world[node].translation()).norm() / pairing.master.unit.size_m;
    if (moved > limits.socket_share) {
        findings.fail("socket-moved",
                      fmt::format("the socket {} has moved by {} of the diagonal (limit {})", name, percent(moved),
                                  percent(limits.socket_share)),
                      pairing.pivot_remedy);
    }
    double tilt_deg = 0;
    for (int axis = 0; axis < 3; ++axis) {
        tilt_deg =
            std::max(tilt_deg, angle_deg(before.world[node].linear().col(axis), after.world[twin].linear().col(axis)));
    }
    if (tilt_deg > limits.angle_deg) {
        findings.fail("socket-tilted",
                      fmt::format("the socket {} has turned by {:.3g}° (limit {}°)", name, tilt_deg, limits.angle_deg),
                      pairing.pivot_remedy);
    }
}

}  // namespace

void check_nodes(const Pairing& lod, Findings& findings) {
    const WorldPose before = rest_world_pose(lod.master.model);
    const WorldPose after = rest_world_pose(lod.copy);
    for (const Part& part : lod.master.unit.parts) check_part(lod, part, after, findings);
    std::set<int> sockets;
    for (const Socket& socket : lod.master.unit.sockets) {
        if (socket.node >= 0 && sockets.insert(socket.node).second)
            check_socket(lod, socket.node, before, after, findings);
    }
    check_hierarchy_kept(lod, findings);
}

void check_clip_bones(const Pairing& animations, Findings& findings) {
    const Model& source = animations.master.model;
    const std::vector<bool> is_bone = bone_flags(source);
    NodeFaults faults;
    for (int node = 0; node < std::ssize(source.nodes); ++node) {
        if (!is_bone[node]) continue;
        const int twin = animations.match.to_copy[node];
        if (twin < 0) {
            faults.add(Role::bone, "missing", node_label(source, node));
        } else if (const int parent = source.nodes[node].parent;
                   parent >= 0 && is_bone[parent] && is_reparented(source, animations.copy, animations.match, node)) {
            faults.add(Role::bone, "reparented", node_label(source, node));
        } else if (!is_same_transform(source.nodes[node].rest, animations.copy.nodes[twin].rest, 1e-4)) {
            faults.add(Role::bone, "moved", node_label(source, node));
        }
    }
    faults.report(animations, findings);
}

}  // namespace shipshape
