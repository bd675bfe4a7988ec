#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/pose.h"

namespace shipshape {

/// One spelling for a bone that rigs name in many ways: `mixamorig:RightHand`, `Hand.R` and `hand_r` all give
/// `hand.r`. A name that is not a humanoid's is only normalised.
std::string bone_key(std::string_view name);

/// Says what a node is, whatever its own name, in `extras.shipshape.bone`. `name` is in any usual spelling.
void declare_bone(Node& node, std::string_view name);

/// The first node with each key; one that is declared wins, a bone wins over other nodes, and an empty node over a
/// mesh.
std::map<std::string, int> nodes_by_key(const Model& model);

/// The keys, without their side, that every humanoid has.
constexpr std::array<const char*, 4> limb_keys{"upperarm", "forearm", "thigh", "shin"};

/// A skeleton with two arms and two legs. Rigs disagree on what to call the trunk, so that is found by its shape.
struct Humanoid {
    std::map<std::string, int> bones;  ///< By key.
    int hips = -1;                     ///< The lowest node above both thighs.
    std::vector<int> spine;            ///< From above the hips to the node that holds both arms.

    /// -1 when there is none.
    [[nodiscard]] int bone(const std::string& key) const;
};

std::optional<Humanoid> find_humanoid(const Model& model);

/// Whether its left is along no axis, though its arms and its legs agree on where that is. A pose does not do that.
bool stands_askew(const Humanoid& humanoid, const WorldPose& world_pose);

/// Whether `node` is `ancestor` or hangs from it.
bool hangs_from(const Model& model, int node, int ancestor);

}  // namespace shipshape
