#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

/// The joints of the skeleton that `rig` makes. Each is at the root of the bone that has its name.
namespace shipshape::mixamo {

/// Each comes after its parent. The limbs are the left ones, and `sided` gives the right.
enum Id : int {
    hips,
    spine,
    spine1,
    spine2,
    neck,
    head,
    head_top,
    collar,
    arm,
    forearm,
    hand,
    hand_tip,
    thigh,
    shin,
    foot,
    toes,
    toe_tip,
};

constexpr int per_side = toe_tip + 1 - collar;
constexpr int count = collar + (2 * per_side);

/// `side` is 0 for the left, which is toward +X, and 1 for the right.
constexpr int sided(int left, int side) {
    return left + (side * per_side);
}
constexpr int side_of(int joint) {
    return joint > toe_tip ? 1 : 0;
}
constexpr int unsided(int joint) {
    return joint - (side_of(joint) * per_side);
}
constexpr double sign_of(int side) {
    return side == 0 ? 1 : -1;
}

/// -1 for the hips.
constexpr int parent(int joint) {
    return unsided(joint) == collar ? spine2 : unsided(joint) == thigh ? hips : joint - 1;
}

/// Such a joint only says where its parent's bone ends. Any other bone ends at the next joint.
constexpr bool is_end(int joint) {
    return joint == head_top || unsided(joint) == hand_tip || unsided(joint) == toe_tip;
}

/// Without the prefix `mixamorig:`.
std::string name(int joint);

/// In any usual spelling, or as anatomy has it: `LeftForeArm`, `forearm.L`, `LeftElbow`.
std::optional<int> joint_named(std::string_view text);

}  // namespace shipshape::mixamo
