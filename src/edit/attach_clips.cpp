#include "edit/attach_clips.h"

#include <algorithm>

#include "base/text.h"
#include "contract/node_match.h"
#include "model/pose.h"

namespace shipshape {
namespace {

constexpr const char* same_rig_remedy = "export both files from the same rig, in the same rest pose";

bool rest_differs(const Trs& a, const Trs& b) {
    const double length = std::max({a.translation.norm(), b.translation.norm(), 1e-2});
    return (a.translation - b.translation).norm() > 0.01 * length ||
           a.rotation.angularDistance(b.rotation) > radians(0.5) || !a.scale.isApprox(b.scale, 0.01);
}

RigDifferences compare_bones(const Model& character, const Model& animations, const NodeMatch& match) {
    std::vector<bool> is_driven(animations.nodes.size());
    for (const Clip& clip : animations.clips) {
        for (const Track& track : clip.tracks) {
            if (track.node >= 0) is_driven[track.node] = true;
        }
    }
    std::vector<std::string> unbound;
    for (int node = 0; node < std::ssize(animations.nodes); ++node) {
        if (is_driven[node] && match.to_source[node] < 0) unbound.push_back(node_label(animations, node));
    }
    std::vector<std::string> absent;
    std::vector<std::string> reparented;
    std::vector<std::string> moved;
    const std::vector<bool> is_bone = bone_flags(character);
    for (int node = 0; node < std::ssize(character.nodes); ++node) {
        if (!is_bone[node]) continue;
        const int twin = match.to_copy[node];
        const int parent = character.nodes[node].parent;
        if (twin < 0) {
            absent.push_back(node_label(character, node));
        } else if (parent >= 0 && is_bone[parent] && is_reparented(character, animations, match, node)) {
            reparented.push_back(node_label(character, node));
        } else if (rest_differs(character.nodes[node].rest, animations.nodes[twin].rest)) {
            moved.push_back(node_label(character, node));
        }
    }
    RigDifferences differences;
    const auto report = [](Problems& list, const std::vector<std::string>& bones, const std::string& how) {
        if (!bones.empty()) list.push_back({"", "bones-differ", how + ": " + some_of(bones), same_rig_remedy});
    };
    report(differences.faults, absent, "the animations file lacks bones of the character");
    report(differences.faults, reparented, "bones have another parent in the animations file");
    report(differences.warnings, unbound,
           "the animations file moves bones that the character lacks, and those tracks are left out");
    report(differences.warnings, moved, "bones have another rest pose in the animations file");
    return differences;
}

}  // namespace

RigDifferences attach_clips(Model& character, Model animations) {
    const NodeMatch match = match_nodes(character, animations);
    RigDifferences differences = compare_bones(character, animations, match);
    for (std::size_t index = 0; index < animations.clips.size(); ++index) {
        Clip& clip = animations.clips[index];
        const bool had_tracks = !clip.tracks.empty();
        if (const auto lost = std::ranges::find(clip.tracks, -1, &Track::node); lost != clip.tracks.end()) {
            differences.warnings.push_back(
                {"", "tracks-dropped",
                 clip_label(animations, index) + " also animates " + lost->pointer + ", which is left out",
                 "put that clip in the character's own file"});
        }
        std::erase_if(clip.tracks,
                      [&](const Track& track) { return track.node < 0 || match.to_source[track.node] < 0; });
        if (had_tracks && clip.tracks.empty()) {
            fail(clip_label(animations, index) + " moves none of the character's bones: their names differ",
                 same_rig_remedy);
        }
        for (Track& track : clip.tracks) track.node = match.to_source[track.node];
        character.clips.push_back(std::move(clip));
    }
    return differences;
}

}  // namespace shipshape
