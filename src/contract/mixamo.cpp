#include "contract/mixamo.h"

#include "contract/humanoid.h"

namespace shipshape::mixamo {

std::string name(int joint) {
    constexpr std::array names{"Hips",        "Spine",    "Spine1", "Spine2",  "Neck",   "Head",
                               "HeadTop_End", "Shoulder", "Arm",    "ForeArm", "Hand",   "Hand_End",
                               "UpLeg",       "Leg",      "Foot",   "ToeBase", "Toe_End"};
    return std::string(joint < collar ? "" : side_of(joint) == 0 ? "Left" : "Right") + names.at(unsided(joint));
}

std::optional<int> joint_named(std::string_view text) {
    constexpr std::array<std::pair<Id, const char*>, 4> anatomy{
        {{forearm, "elbow"}, {hand, "wrist"}, {thigh, "hips"}, {shin, "knee"}}};
    const std::string key = bone_key(text);
    for (int joint = 0; joint < count; ++joint) {
        if (key == bone_key(name(joint))) return joint;
    }
    for (const auto& [left, word] : anatomy) {
        for (const int side : {0, 1}) {
            if (key == std::string(word) + (side == 0 ? ".l" : ".r")) return sided(left, side);
        }
    }
    return std::nullopt;
}

}  // namespace shipshape::mixamo
