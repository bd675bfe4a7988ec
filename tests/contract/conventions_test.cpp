#include <gmock/gmock.h>

#include "base/error.h"
#include "contract/node_match.h"
#include "contract/unit.h"
#include "formats/sidecar.h"
#include "support/models.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Names = std::vector<std::string>;

Model empties(const Names& names) {
    Model model;
    for (const std::string& name : names) add_empty(model, name);
    return model;
}

Names part_names(const Model& model, const Conventions& conventions = default_conventions()) {
    Names names;
    for (const Part& part : find_parts(model, conventions)) names.push_back(model.nodes[part.node].name);
    return names;
}

TEST(Parts, TheFirstWordGivesTheKindAndAxis) {
    using Row = std::tuple<const char*, JointKind, int, bool>;
    for (const auto& [name, kind, axis, rolls] :
         {Row{"rotor", JointKind::spin, 1, false}, Row{"PROP-left", JointKind::spin, 2, false},
          Row{"Propeller.001", JointKind::spin, 2, false}, Row{"wheel front", JointKind::spin, 0, true},
          Row{"arm_throw", JointKind::hinge, 0, false}, Row{"Beam", JointKind::hinge, 0, false}}) {
        const Joint joint = find_parts(empties({name}), default_conventions()).at(0).joint;
        EXPECT_EQ(std::tuple(joint.kind, joint.axis, joint.rolls), std::tuple(kind, Vec3(Vec3::Unit(axis)), rolls))
            << name;
    }
}

TEST(Parts, OtherWordsAndMeshChildrenMakeNoPart) {
    EXPECT_THAT(part_names(empties({"Armature", "property", "wheelbarrow", "car_wheel", "geo_rotor", ""})), IsEmpty());
}

TEST(Parts, ANameAloneMakesNoPartOfWhatSomethingElseMoves) {
    Model model = empties({"arm_bone", "arm-left", "prop_crate", "rotor"});
    model.skins.push_back({.joints = {0}, .inverse_binds = {Affine::Identity()}});
    add_empty(model, "prop_held", add_empty(model, "grip", 0));
    model.clips.push_back({"Wave", {turning(1, Vec3::UnitX(), {0, 9})}});
    Conventions conventions = default_conventions();
    conventions.part_by_node["prop_crate"] = std::nullopt;
    EXPECT_THAT(part_names(model, conventions), ElementsAre("rotor"));
}

TEST(Parts, ADeclaredJointWinsOverTheNameEvenOnABone) {
    Model model = empties({"rotor"});
    model.skins.push_back({.joints = {0}, .inverse_binds = {Affine::Identity()}});
    model.nodes[0].carried.extras =
        R"({"shipshape":{"joint":{"kind":"slide","axis":[0,0,2],"range":[0,3],"states":{"open":3}}}})";
    const Joint joint = find_parts(model, default_conventions()).at(0).joint;
    EXPECT_EQ(joint.kind, JointKind::slide);
    EXPECT_EQ(joint.axis, Vec3::UnitZ());
    EXPECT_THAT(*joint.range, ElementsAre(0, 3));
    EXPECT_EQ(joint.states.at("open"), 3);
    model.nodes[0].carried.extras = R"({"shipshape":{"joint":{"kind":"wobble"}}})";
    EXPECT_THROW(find_parts(model, default_conventions()), Error);
}

TEST(Parts, OriginAxisAndRadiusAreInModelSpace) {
    Model model = empties({"body"});
    model.nodes[0].rest = {{0, 1, 0}, Quat(Eigen::AngleAxisd(radians(90), Vec3::UnitX())), {2, 2, 2}};
    add_mesh(model, "blades", box(Vec3::Zero(), {3, 12, 4}), add_empty(model, "rotor", 0, {0, 1, 0}));
    const Part part = find_parts(model, default_conventions()).at(0);
    EXPECT_TRUE(part.origin_in_model.isApprox(Vec3(0, 1, 2)));
    EXPECT_TRUE(part.axis_in_model.isApprox(Vec3::UnitZ()));
    EXPECT_NEAR(part.radius_m, 5, 1e-9);
    EXPECT_NEAR(part.reach_m, 13, 1e-9);
}

std::string socket_node(const Model& model, const std::string& socket) {
    const std::vector<Socket> sockets = find_sockets(model, default_conventions(), Box());
    const int node = std::ranges::find(sockets, socket, &Socket::name)->node;
    return node < 0 ? "" : model.nodes[node].name;
}

TEST(Sockets, EveryAliasIsFoundUnderRigPrefixesAndCopyNumbers) {
    const std::map<std::string, Names> table{
        {"muzzle", {"Muzzle", "Muzzle_Flash", "BarrelTip.001", "gun tip", "WeaponTip"}},
        {"weapon_tip", {"WeaponTip", "Sword_Tip", "Rig|BladeTip", "staff.tip", "Tip_Weapon"}},
        {"hand_r",
         {"DEF-hand.R", "mixamorig:RightHand", "mixamorigRightHand", "mixamoRightHand", "Hand_Right", "Bip01 R Hand",
          "handslot.r", "Palm.R", "b_RightHand_08", "a|b:hand_r.002"}},
        {"torso", {"mount_head", "Spine2", "b_Spine02_03", "Chest", "UpperTorso", "Spine1", "spine", "Torso"}}};
    for (const auto& [socket, names] : table) {
        for (const std::string& name : names) EXPECT_EQ(socket_node(empties({name}), socket), name);
    }
}

TEST(Sockets, ANameMustEqualAnAliasAndHoldNoMesh) {
    Model model = empties({"RightHandIndex1", "LeftHand", "hand_rest"});
    add_mesh(model, "RightHand", box(Vec3::Zero(), Vec3::Ones()));
    EXPECT_EQ(socket_node(model, "hand_r"), "");
}

TEST(Sockets, AMatchAsWrittenWinsAndThenTheEarlierAlias) {
    EXPECT_EQ(socket_node(empties({"rig:Spine2", "Torso"}), "torso"), "Torso");
    EXPECT_EQ(socket_node(empties({"Spine", "Spine1", "Spine2"}), "torso"), "Spine2");
    EXPECT_EQ(socket_node(empties({"rig:Spine", "rig:Chest"}), "torso"), "rig:Chest");
}

TEST(Sockets, AFallbackMuzzleIsAtTheFrontAndSaysSo) {
    Model model;
    add_mesh(model, "body", box({0, 1, 0}, {2, 2, 6}));
    const OrderedJson muzzle =
        to_sidecar(model, find_unit(model, default_conventions()), usual_clip_layout(model, true))["sockets"]["muzzle"];
    EXPECT_EQ(muzzle["fallback"], true);
    EXPECT_EQ(muzzle["origin"][0], 0);
    EXPECT_EQ(muzzle["origin"][2], 3);
}

/// A clip with `Pose` in its name has no length.
std::vector<ClipAssignment> assignments(const Names& names) {
    Model model = empties({"root"});
    for (const std::string& name : names) {
        const bool is_pose = name.find("Pose") != std::string::npos;
        model.clips.push_back({name, {turning(0, Vec3::UnitX(), std::vector<double>(is_pose ? 1 : 2))}});
    }
    return assign_clip_states(model, default_conventions());
}

Names states(const Names& names) {
    Names found;
    for (const ClipAssignment& assignment : assignments(names)) found.push_back(assignment.state);
    return found;
}

TEST(ClipStates, EveryAliasFilesALoneClip) {
    const std::map<std::string, Names> table{
        {"idle", {"Idle", "Confused_Scratch"}},
        {"walk",
         {"Walk", "Walking", "WalkCycle", "Move", "Moving", "baselayer", "Unreal Take", "Run", "Gallop", "Forward"}},
        {"attack",
         {"Attack", "Attacking", "Hit", "Swing", "Strike", "Punch", "Kick", "Shoot", "Slash", "Stab", "Throw"}},
        {"death", {"Death", "Die", "Dying", "Dead"}},
        {"gather", {"Gather", "Harvest", "Spell_Cast", "mage_spell_cast", "mage_soell_cast", "Soell Cast", "Mage"}},
        {"hop", {"Jump", "Leap"}},
        {"special_1", {"Special1", "ability_1"}},
        {"special_2", {"Spell 2"}},
        {"special_3", {"Cast3"}},
        {"", {"Dance", "", "Cast_12"}}};
    for (const auto& [state, names] : table) {
        for (const std::string& name : names) EXPECT_THAT(states({name}), ElementsAre(state)) << name;
    }
}

TEST(ClipStates, AnAliasMustBeginAWordUnlessTheNameIsOneLowerCaseWord) {
    EXPECT_THAT(states({"Soldier_Idle", "Undead_Walk", "White_Idle", "orc2attack", "NPCWalk", "bigjump", "Bigjump"}),
                ElementsAre("idle", "walk", "idle", "attack", "walk", "hop", ""));
}

TEST(ClipStates, AWeakAliasOnlyFillsAnEmptyPool) {
    EXPECT_THAT(states({"Armature|Attack|baselayer"}), ElementsAre("attack"));
    EXPECT_THAT(states({"Armature|Unreal Take|baselayer"}), ElementsAre("walk"));
    EXPECT_THAT(states({"Run", "Walk", "Punch", "Kick"}), ElementsAre("run", "walk", "attack", "attack"));
}

TEST(ClipStates, PosesAndOddPosturesOnlyFillAnEmptyPool) {
    EXPECT_THAT(states({"Idle_Pose", "Lie_Idle", "Sit_Idle", "Idle", "Walk_Backwards", "Walk"}),
                ElementsAre("", "", "", "idle", "", "walk"));
    EXPECT_THAT(states({"Death_Pose", "Sit_Idle", "Walk_Backwards"}), ElementsAre("death", "idle", "walk"));
}

TEST(ClipStates, BeingHitIsNotAttacking) {
    EXPECT_THAT(states({"HitRecieve_1", "Hit_Reaction", "GetHit", "Block_Hit", "hit_2"}),
                ElementsAre("", "", "", "", "attack"));
}

TEST(ClipStates, TheFirstStateInTheNameWinsButANumberedSpecialBeatsGather) {
    EXPECT_THAT(states({"Idle_Jump", "Jump_Idle", "Spell_Cast_2"}), ElementsAre("idle", "hop", "special_2"));
    EXPECT_THAT(assignments({"Idle_Jump"})[0].doubt, testing::HasSubstr("hop"));
    EXPECT_EQ(assignments({"Idle"})[0].doubt, "");
}

TEST(NodeMatching, EqualNamesGoByPathAndThenByOrder) {
    Model source = empties({"left", "right"});
    for (const int parent : {0, 1, 1}) add_empty(source, "tip", parent);
    Model copy = empties({"right", "left"});
    for (const int parent : {0, 0, 1}) add_empty(copy, "tip", parent);
    EXPECT_THAT(match_nodes(source, copy).to_copy, ElementsAre(1, 0, 4, 2, 3));
}

TEST(NodeMatching, UnnamedNodesGoByWhatIsUnderThem) {
    Model source = empties({"", ""});
    Model copy = source;
    for (const int i : {0, 1}) {
        add_empty(source, std::to_string(i), i);
        add_empty(copy, std::to_string(i), 1 - i);
    }
    EXPECT_THAT(match_nodes(source, copy).to_copy, ElementsAre(1, 0, 2, 3));
}

TEST(NodeMatching, AMovedNodeIsFoundAndALostOneIsNot) {
    Model source = empties({"body", "lost"});
    add_empty(source, "muzzle", 0);
    const Model copy = empties({"muzzle", "body"});
    const NodeMatch match = match_nodes(source, copy);
    EXPECT_THAT(match.to_copy, ElementsAre(1, -1, 0));
    EXPECT_TRUE(is_reparented(source, copy, match, 2));
    EXPECT_FALSE(is_reparented(source, copy, match, 0));
}

}  // namespace
}  // namespace shipshape::test
