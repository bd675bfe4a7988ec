#include "contract/anchors.h"

#include <algorithm>

#include "model/node_pointer.h"
#include "platform/wildcard.h"

namespace shipshape {
namespace {

bool names(const std::string& entry, const Node& node) {
    return entry == node.name || wildcard_matches(entry, node.name);
}

int driven_node(const Track& track) {
    const std::optional<NodePointer> pointer = parse_node_pointer(track.pointer);
    return pointer ? pointer->node : track.node;
}

}  // namespace

std::vector<bool> kept_nodes(const Model& model, const Unit& unit, const KeepList& keep) {
    std::vector<bool> is_kept;
    is_kept.reserve(model.nodes.size());
    for (const Node& node : model.nodes)
        is_kept.push_back(std::ranges::any_of(keep, [&](const std::string& entry) { return names(entry, node); }));
    if (!unit.package.contains("parts")) return is_kept;
    for (const OrderedJson& part : unit.package["parts"]) {
        if (!part["fields"].empty() || !part["components"].empty()) is_kept[part["node"].get<std::size_t>()] = true;
    }
    return is_kept;
}

std::vector<bool> anchor_nodes(const Model& model, const Unit& unit, const KeepList& keep) {
    std::vector<bool> is_anchor = kept_nodes(model, unit, keep);
    const std::vector<bool> is_bone = bone_flags(model);
    const auto mark = [&](int node) {
        if (node >= 0 && node < std::ssize(is_anchor)) is_anchor[node] = true;
    };
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        // An extension may switch a node off, and a root may be in one scene and not in another.
        const bool is_own_root = model.nodes[node].parent < 0 && (model.scenes.size() > 1 || model.is_single_root);
        if (is_bone[node] || is_own_root || !model.nodes[node].carried.extensions.empty()) mark(node);
    }
    for (const Part& part : unit.parts) mark(part.node);
    for (const Socket& socket : unit.sockets) mark(socket.node);
    for (const Palm& palm : unit.palms) mark(palm.node);
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) mark(driven_node(track));
    }
    return is_anchor;
}

KeepList unmatched(const Model& model, const KeepList& keep) {
    KeepList lost = keep;
    std::erase_if(lost, [&](const std::string& entry) {
        return std::ranges::any_of(model.nodes, [&](const Node& node) { return names(entry, node); });
    });
    return lost;
}

}  // namespace shipshape
