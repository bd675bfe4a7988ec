#include "import/bind.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/shell.h"
#include "base/text.h"
#include "contract/names.h"
#include "contract/node_match.h"
#include "edit/bind_pose.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// Exporters put a pose, and not the rest, into a file of clips; that moves a bone from its parent by little.
constexpr double same_offset_share = 0.02;

std::vector<int> find_coincident(const Model& file, const Model& character) {
    NodeMatch match = match_nodes(character, file);
    const std::map<std::string, int> own = nodes_by_key(character);
    for (const auto& [key, node] : nodes_by_key(file)) {
        const auto found = own.find(key);
        if (match.to_source[node] < 0 && found != own.end() && match.to_copy[found->second] < 0)
            match.to_source[node] = found->second;
    }
    return match.to_source;
}

std::optional<HumanoidRig> figure_of(const Model& model) {
    std::optional<Humanoid> skeleton = find_humanoid(model);
    return skeleton ? std::optional(HumanoidRig{model, std::move(*skeleton)}) : std::nullopt;
}

bool moves(const Track& track) {
    for (std::size_t i = track.keys.width; i < track.keys.values.size(); ++i) {
        const float first = track.keys.values[i % track.keys.width];
        if (track.interpolation == Interpolation::cubic ||
            std::abs(track.keys.values[i] - first) > 1e-3F * std::max(std::abs(first), 1.0F))
            return true;
    }
    return false;
}

bool has_word_among(const std::string& name, const std::set<std::string>& words) {
    return std::ranges::any_of(words_of(name), [&](const std::string& word) { return words.contains(word); });
}

/// A handle that a clip was made with, or the tip of a chain: it moves no flesh.
bool is_helper(const std::string& name) {
    return has_word_among(name, {"ik", "fk", "pole", "ctrl", "control", "target", "helper", "end"});
}

/// What one rig has and another lacks without any limb being the worse for it.
bool is_dispensable(const std::string& name) {
    return is_helper(name) ||
           has_word_among(name,
                          {"thumb", "index",  "middle", "ring",   "pinky", "finger", "palm",     "toe",      "toes",
                           "twist", "eye",    "jaw",    "little", "mid",   "share",  "breast",   "bust",     "hair",
                           "sec",   "tongue", "teeth",  "facial", "nub",   "slot",   "handslot", "headfront"});
}

}  // namespace

Binder::Binder(const Model& file, const Model& character)
    : file_(file),
      character_(character),
      twin_(find_coincident(file, character)),
      from_(figure_of(file)),
      to_(figure_of(character)),
      is_same_rig_(has_same_rig()) {}

/// Tracks can be copied when each bone of the body lies from its parent as its twin does, and the two stand alike.
bool Binder::has_same_rig() const {
    if (&file_ == &character_) return true;
    const WorldPose theirs = rest_world_pose(file_);
    const WorldPose ours = rest_world_pose(character_);
    const std::vector<bool> is_bone = bone_flags(character_);
    const double tolerance_m = same_offset_share * model_size_m(character_) / 2;
    bool stands_alike = true;
    bool has_other_axes = false;
    for (int node = 0; node < std::ssize(file_.nodes); ++node) {
        const int twin = twin_[node];
        if (twin < 0 || !is_bone[twin] || is_dispensable(file_.nodes[node].name)) continue;
        if (to_ && !hangs_from(character_, twin, to_->skeleton.hips)) continue;
        const int parent = character_.nodes[twin].parent;
        const int their_parent = file_.nodes[node].parent;
        const Mat3 above = parent < 0 ? Mat3::Identity() : Mat3(ours.world[parent].linear());
        const Mat3 their_above = their_parent < 0 ? Mat3::Identity() : Mat3(theirs.world[their_parent].linear());
        if (parent < 0 || !is_bone[parent]) {
            if (!above.isApprox(their_above, 0.01)) return false;
        } else {
            const bool hangs_alike = their_parent >= 0 && twin_[their_parent] == parent &&
                                     std::abs(their_above.norm() - above.norm()) <= 0.05 * above.norm();
            const double apart_m =
                (above * (file_.nodes[node].rest.translation - character_.nodes[twin].rest.translation)).norm();
            if (!hangs_alike || (to_ && twin != to_->skeleton.hips && apart_m > tolerance_m)) return false;
        }
        stands_alike = stands_alike &&
                       (theirs.world[node].translation() - ours.world[twin].translation()).norm() <= tolerance_m / 10;
        has_other_axes = has_other_axes || !theirs.world[node].linear().isApprox(ours.world[twin].linear(), 0.3);
    }
    return !(stands_alike && has_other_axes);
}

/// Where the clip leaves a bone alone, it has the file's own rest, which need not be the character's.
Clip Binder::copy(const Clip& clip) const {
    Clip result{clip.name, {}, clip.carried};
    std::set<std::pair<int, Channel>> driven;
    for (const Track& track : clip.tracks) {
        if (track.node < 0 || twin_[track.node] < 0) continue;
        result.tracks.emplace_back(track).node = twin_[track.node];
        driven.emplace(track.node, track.channel);
    }
    const std::vector<bool> is_bone = bone_flags(character_);
    for (int node = 0; node < std::ssize(file_.nodes) && !result.tracks.empty(); ++node) {
        if (twin_[node] < 0 || !is_bone[twin_[node]]) continue;
        for (const Channel channel : {Channel::translation, Channel::rotation, Channel::scale}) {
            Track held = holding_track(twin_[node], channel, file_.nodes[node].rest, start_s(clip));
            const auto is_near = [](float a, float b) {
                return std::abs(a - b) <= 1e-5F * std::max(std::abs(a), 1.0F);
            };
            if (driven.contains({node, channel}) ||
                std::ranges::equal(held.keys.values,
                                   holding_track(0, channel, character_.nodes[twin_[node]].rest, 0).keys.values,
                                   is_near))
                continue;
            result.tracks.push_back(std::move(held));
        }
    }
    return result;
}

void Binder::check_bound(const Clip& clip, bool allow_unbound, Problems& warnings) const {
    std::vector<bool> is_bound(file_.nodes.size());
    for (std::size_t node = 0; node < twin_.size(); ++node) is_bound[node] = !retargets() && twin_[node] >= 0;
    for (const int node : retargets() ? retargeted_nodes(*from_, *to_) : std::vector<int>()) is_bound[node] = true;
    std::set<std::string> lost;
    std::set<std::string> minor;
    for (const Track& track : clip.tracks) {
        if (track.node < 0 || is_bound[track.node] || !moves(track) || is_helper(file_.nodes[track.node].name))
            continue;
        // Outside the body are only the controls that the clip was made with.
        if (from_ && !hangs_from(file_, track.node, from_->skeleton.hips)) continue;
        (is_dispensable(file_.nodes[track.node].name) ? minor : lost).insert(node_label(file_, track.node));
    }
    std::vector<std::string> still;
    for (const std::string stem : {"upperarm", "forearm", "hand", "thigh", "shin", "foot"}) {
        for (const char* side : {".l", ".r"}) {
            const int bone = to_ ? to_->skeleton.bone(stem + side) : -1;
            const bool has_twin =
                retargets() ? from_->skeleton.bone(stem + side) >= 0 : std::ranges::find(twin_, bone) != twin_.end();
            if (bone >= 0 && !has_twin) still.push_back(node_label(character_, bone));
        }
    }
    if (!minor.empty()) {
        warnings.push_back({"", "bones-unbound",
                            "the character has no twin for " + some_of(std::vector(minor.begin(), minor.end())) +
                                ", whose motion is left out",
                            "none is needed, unless those should move"});
    }
    std::vector<std::string> causes;
    if (!lost.empty())
        causes.push_back(fmt::format("it moves bones that the character has no twin for: {}", fmt::join(lost, ", ")));
    if (!still.empty())
        causes.push_back(fmt::format("it has no twin for these limbs of the character, which would stay still: {}",
                                     fmt::join(still, ", ")));
    if (causes.empty() && !is_same_rig_ && !retargets())
        causes.emplace_back(
            "its rig has other units, axes or parents than the character's, and only humanoids are retargeted");
    if (causes.empty()) return;
    const Problem problem{"", "bones-unbound",
                          fmt::format("{} cannot be bound: {}", clip.name, fmt::join(causes, "; and ")),
                          "say which bone is which with --bone NAME=LeftForeArm, leave the clip out with --map " +
                              shell_word(clip.name + "=none") + ", or add --allow-unbound"};
    if (!allow_unbound) throw Error(problem);
    warnings.push_back(problem);
}

Clip Binder::bind(const Clip& clip, bool allow_unbound, Problems& warnings) const {
    check_bound(clip, allow_unbound, warnings);
    const auto is_lost = [&](const Track& track) {
        return track.node < 0 || (track.channel == Channel::weights && retargets());
    };
    if (const auto lost = std::ranges::find_if(clip.tracks, is_lost); lost != clip.tracks.end()) {
        warnings.push_back({"", "tracks-dropped",
                            clip.name + " also animates " +
                                (lost->node < 0 ? lost->pointer : "morph targets of another character") +
                                ", which a file of clips cannot hold",
                            "to keep that, build the file itself instead of merging it"});
    }
    Clip bound = retargets() ? retarget(clip, *from_, *to_) : copy(clip);
    if (bound.tracks.empty())
        fail(clip.name + " moves none of the character's nodes",
             "leave it out with --map " + shell_word(clip.name + "=none"));
    return bound;
}

}  // namespace shipshape
