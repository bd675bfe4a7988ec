// glTF ignores the node of a skinned mesh. Maya skins first, and then applies what that node has moved since it was
// bound.
#include <ranges>

#include "import/fbx_scene.h"

namespace shipshape {
namespace {

bool is_animated(const Model& model, int node) {
    const auto moves = [&](const Track& track) {
        if (track.node != node || track.channel == Channel::weights) return false;
        for (std::size_t key = 1; key < track.times_s.size(); ++key) {
            if (!std::ranges::equal(track.value(key), track.value(0))) return true;
        }
        return false;
    };
    return std::ranges::any_of(model.clips, [&](const Clip& clip) { return std::ranges::any_of(clip.tracks, moves); });
}

/// Gives the skin of `holder` a copy of its skeleton, with the same tracks, below `holder`. The bones themselves stay
/// put.
void carry_skeleton(Model& model, int holder, const Affine& bound_at) {
    const std::string suffix = "_in_" + model.nodes[holder].name;
    const int skin = model.nodes[holder].skin;
    std::map<int, int> copies{
        {-1, add_node(model, {.name = "bind" + suffix, .rest = to_trs(bound_at.inverse())}, holder)}};
    for (int& joint : model.skins[skin].joints) {
        std::vector<int> missing;
        for (int node = joint; !copies.contains(node); node = model.nodes[node].parent) missing.push_back(node);
        for (const int node : std::views::reverse(missing)) {
            const Node original = model.nodes[node];
            copies[node] =
                add_node(model, {.name = original.name + suffix, .rest = original.rest}, copies.at(original.parent));
        }
        joint = copies.at(joint);
    }
    for (Clip& clip : model.clips) {
        for (Track track : std::vector(clip.tracks)) {
            if (track.channel == Channel::weights || !copies.contains(track.node)) continue;
            track.node = copies.at(track.node);
            clip.tracks.push_back(std::move(track));
        }
    }
}

}  // namespace

void follow_moving_skins(FbxScene& fbx) {
    if (to_text(fbx.scene.metadata.original_application.name).find("Maya") == std::string::npos) return;
    for (const ufbx_node* node : fbx.scene.nodes) {
        const auto holder = static_cast<int>(node->typed_id);
        if (fbx.model.nodes[holder].skin < 0 || !is_animated(fbx.model, holder)) continue;
        const ufbx_skin_cluster& cluster = *node->mesh->skin_deformers[0]->clusters[0];
        carry_skeleton(fbx.model, holder, to_affine(cluster.bind_to_world) * to_affine(cluster.geometry_to_bone));
    }
}

}  // namespace shipshape
