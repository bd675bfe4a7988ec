#include "edit/empty_pivots.h"

#include <map>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/node_pointer.h"

namespace shipshape {
namespace {

/// Takes from `holder` all that belongs with its mesh.
Node take_mesh(Node& holder) {
    Node taken;
    taken.mesh = std::exchange(holder.mesh, -1);
    taken.skin = std::exchange(holder.skin, -1);
    taken.weights = std::exchange(holder.weights, {});
    taken.instances = std::exchange(holder.instances, {});
    return taken;
}

void retarget(Track& track, int node) {
    if (track.channel == Channel::weights) {
        track.node = node;
    } else {
        track.pointer = to_text(NodePointer{node, parse_node_pointer(track.pointer)->property});
    }
}

/// Points the morph tracks of each node at the children that now hold its mesh.
void follow_meshes(Model& model, const std::map<int, std::vector<int>>& new_holders) {
    for (Clip& clip : model.clips) {
        for (std::size_t i = clip.tracks.size(); i-- > 0;) {
            const auto moved = new_holders.find(morphed_node(clip.tracks[i]));
            if (moved == new_holders.end()) continue;
            for (const int holder : moved->second) {
                retarget(clip.tracks[i], holder);
                if (holder != moved->second.back()) clip.tracks.push_back(clip.tracks[i]);
            }
        }
    }
}

}  // namespace

int morphed_node(const Track& track) {
    if (track.channel == Channel::weights) return track.node;
    const std::optional<NodePointer> pointer = parse_node_pointer(track.pointer);
    return pointer && pointer->property.starts_with("weights/") ? pointer->node : -1;
}

int move_mesh_to_child(Model& model, int node, std::string name) {
    Node child = take_mesh(model.nodes[node]);
    child.name = std::move(name);
    const bool has_morphs = model.meshes[child.mesh].morph_count() > 0;
    const int holder = add_node(model, std::move(child), node);
    if (has_morphs) follow_meshes(model, {{node, {holder}}});
    return holder;
}

std::vector<int> make_empty_pivots(Model& model, const std::vector<Part>& parts) {
    std::vector<int> changed;
    for (const Part& part : parts) {
        if (model.nodes[part.node].mesh < 0) continue;
        move_mesh_to_child(model, part.node, std::string(mesh_child_prefix) + model.nodes[part.node].name);
        changed.push_back(part.node);
    }
    return changed;
}

void expand_instances(Model& model) {
    std::map<int, std::vector<int>> new_holders;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].instances.empty()) continue;
        if (model.nodes.size() + copy_count(model.nodes[node]) > limits::nodes) {
            fail("a node for each of its GPU instances would make more than " + grouped(limits::nodes),
                 "build it with --target web");
        }
        const std::vector<Affine> copies = copy_transforms(model.nodes[node]);
        Node child = take_mesh(model.nodes[node]);
        child.instances.clear();
        for (const Affine& copy : copies) {
            child.rest = to_trs(copy);
            new_holders[node].push_back(add_node(model, child, node));
        }
    }
    follow_meshes(model, new_holders);
}

}  // namespace shipshape
