#include "formats/rig_setting.h"

#include "base/error.h"
#include "base/text.h"
#include "contract/mixamo.h"

namespace shipshape {
namespace {

constexpr const char* joint_choices =
    "Hips, Spine, Spine1, Spine2, Neck, Head, or Left or Right before Shoulder, Arm, ForeArm, Hand, UpLeg, Leg, Foot "
    "or ToeBase";

}  // namespace

void apply_rig_setting(const Field& layer, const Placement& placement, RigSetting& rig) {
    rig.hints.up = placement.up;
    if (layer["faces"]) rig.hints.faces = placement.faces;
    rig.hints.is_turned |= static_cast<bool>(layer["turn"]);
    const Field field = layer["rig"];
    if (!field) return;
    rig.is_on = field.json().is_object() || field.flag_or(false);
    if (!field.json().is_object()) return;
    field.allow_only({"marks", "clips"});
    rig.adds_clips = field["clips"].flag_or(rig.adds_clips);
    for (const auto& [name, place] : field["marks"].members()) {
        const std::optional<int> joint = mixamo::joint_named(name);
        if (!joint) place.refuse(std::string("is no joint; use ") + joint_choices);
        rig.hints.marks[*joint] = Vec3(place.numbers(3).data());
    }
}

void add_marks(const JointMarks& marks, RigHints& hints) {
    for (const auto& [name, place] : marks) {
        const std::optional<int> joint = mixamo::joint_named(name);
        if (!joint) fail("no joint is called " + json_string(name), std::string("use ") + joint_choices);
        hints.marks[*joint] = Vec3(place.data());
    }
}

}  // namespace shipshape
