#include "contract/sockets.h"

#include <algorithm>
#include <map>

#include "contract/humanoid.h"
#include "contract/names.h"
#include "contract/own_extras.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// The first bone or empty node under each normalised name.
struct Candidates {
    std::map<std::string, int> as_written;
    std::map<std::string, int> stripped;
};

Candidates find_candidates(const Model& model) {
    const std::vector<bool> is_bone = bone_flags(model);
    Candidates candidates;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const std::string& name = model.nodes[node].name;
        if (model.nodes[node].mesh >= 0 && !is_bone[node]) continue;
        candidates.as_written.try_emplace(normalised(name), node);
        const std::string_view bare = without_rig_prefix(name);
        for (const std::string_view form : {bare, without_copy_number(name), without_copy_number(bare)}) {
            candidates.stripped.try_emplace(normalised(form), node);
        }
    }
    return candidates;
}

int find_node(const Model& model, const Conventions& conventions, const SocketRule& rule,
              const Candidates& candidates) {
    if (const auto settled = conventions.node_by_socket.find(rule.socket);
        settled != conventions.node_by_socket.end()) {
        const auto named = std::ranges::find(model.nodes, settled->second, &Node::name);
        if (named != model.nodes.end()) return static_cast<int>(named - model.nodes.begin());
    }
    for (const auto* names : {&candidates.as_written, &candidates.stripped}) {
        for (const std::string& alias : rule.aliases) {
            if (const auto found = names->find(alias); found != names->end()) return found->second;
        }
    }
    // A rig that spells its bones in some other way still has a hand and a chest.
    if (rule.socket != "hand_r" && rule.socket != "torso") return -1;
    const std::optional<Humanoid> humanoid = find_humanoid(model);
    if (!humanoid) return -1;
    if (rule.socket == "torso") return humanoid->spine.empty() ? -1 : humanoid->spine.back();
    // Rigify's hands may have only the bones of the palm.
    return humanoid->bone(humanoid->bone("hand.r") >= 0 ? "hand.r" : "palm2.r");
}

}  // namespace

std::vector<Socket> find_sockets(const Model& model, const Conventions& conventions, const Box& bounds) {
    const Candidates candidates = find_candidates(model);
    const WorldPose rest = rest_world_pose(model);
    std::vector<Socket> sockets;
    for (const SocketRule& rule : conventions.sockets) {
        Socket socket{rule.socket, find_node(model, conventions, rule, candidates)};
        if (socket.node >= 0) {
            socket.origin_in_model = rest.world[socket.node].translation();
        } else if (!bounds.isEmpty()) {
            socket.origin_in_model = bounds.min() + rule.fallback.cwiseProduct(bounds.sizes());
        }
        sockets.push_back(std::move(socket));
    }
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const Json declared = own_extra(model.nodes[node].carried, "socket");
        if (!declared.is_string()) continue;
        const Socket socket{declared.get<std::string>(), node, rest.world[node].translation()};
        const auto same = std::ranges::find(sockets, socket.name, &Socket::name);
        if (same == sockets.end()) {
            sockets.push_back(socket);
        } else if (!conventions.node_by_socket.contains(socket.name)) {
            *same = socket;
        }
    }
    return sockets;
}

}  // namespace shipshape
