#include <gmock/gmock.h>

#include "contract/clip_states.h"
#include "contract/gait.h"
#include "contract/humanoid.h"
#include "contract/unit.h"
#include "edit/clip_file.h"
#include "shipshape/merge.h"
#include "support/figures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Model walker(const std::string& clip, double speed = 0.8, bool travels = false) {
    Model model = figure();
    model.clips.push_back(stride(model, clip, speed, travels));
    return model;
}

Model merge_into(const Workspace& w, MergeOptions options, MergeReport* report = nullptr) {
    if (options.source.empty()) options.source = w.src;
    options.output = w.root / "unit";
    const MergeReport made = merge(options);
    if (report != nullptr) *report = made;
    Model model = read_glb(options.output / "character.glb");
    model.clips = read_glb(options.output / "animations.glb").clips;
    return model;
}

std::vector<std::string> states_of(const std::vector<std::string>& names) {
    Model model;
    for (const std::string& name : names) model.clips.push_back({name, {{.times_s = {0, 1}}}});
    std::vector<std::string> states;
    for (const ClipAssignment& assignment : assign_clip_states(model, default_conventions()))
        states.push_back(assignment.state);
    return states;
}

TEST(RunState, IsForARunBesideAWalkAndALoneRunStillWalks) {
    EXPECT_THAT(states_of({"Walking", "Running", "Running_Strafe_Left", "Run_Attack"}),
                ElementsAre("walk", "run", "", "attack"));
    EXPECT_THAT(states_of({"Idle", "Running"}), ElementsAre("idle", "walk"));
}

TEST(RigNames, TheCommonRigsSpellOneBone) {
    for (const char* name : {"J_Bip_L_LowerArm", "CC_Base_L_Forearm", "Bip001 L Forearm", "Bip01_L_Forearm",
                             "leftLowerArm", "mixamorig1LeftForeArm", "Character1_LeftForeArm"})
        EXPECT_EQ(bone_key(name), "forearm.l") << name;
    for (const char* name :
         {"Bip001 R Finger21", "CC_Base_R_Mid2", "rightMiddleIntermediate", "mixamorig:RightHandMiddle2"})
        EXPECT_EQ(bone_key(name), "middle2.r") << name;
    const Model stripped = figure(
        {.name = [](const std::string& side, const std::string& bone) { return ("mixamorig" + side).append(bone); }});
    const std::vector<Socket> sockets = find_unit(stripped, default_conventions()).sockets;
    EXPECT_THAT(stripped.nodes.at(std::ranges::find(sockets, "torso", &Socket::name)->node).name,
                testing::StartsWith("mixamorigSpine"));
}

TEST(RigNames, TheUserMapsTheRest) {
    const Workspace w;
    Model odd = figure({.leg_m = 0.6});
    odd.nodes[node_named(odd, "mixamorig:LeftLeg")].name = "Bone.012";
    w.put("character.glb", odd);
    w.put("Walk.glb", walker("Walk"));
    EXPECT_THAT([&] { merge_into(w, {}); }, ThrowsMessage<Error>(HasSubstr("--bone")));
    MergeReport report;
    merge_into(w, {.bones = {{"Bone.012", "LeftLeg"}}}, &report);
    EXPECT_TRUE(report.clips.at(0).retargeted);
}

TEST(MergeFaults, ARigSavedMidStrideIsRetargetedFromItsBindPose) {
    std::vector<Vec3> heads;
    for (const bool is_posed : {false, true}) {
        const Workspace w;
        Model character = figure({.leg_m = 0.6});
        for (const char* bone : {"mixamorig:Spine", "mixamorig:LeftUpLeg"}) {
            if (is_posed)
                character.nodes[node_named(character, bone)].rest.rotation *=
                    Quat(Eigen::AngleAxisd(0.5, Vec3::UnitX()));
        }
        w.put("character.glb", character);
        w.put("Walk.glb", walker("Walk"));
        const Model unit = merge_into(w, {});
        heads.emplace_back(stance_in(unit, 0, 0.3).world[node_named(unit, "mixamorig:Head")].translation());
    }
    EXPECT_LT((heads[0] - heads[1]).norm(), 1e-3);
}

TEST(MergeFaults, TheMajorityIsTheCharacterAndACopiedClipGoes) {
    const Workspace w;
    Model stray = figure();
    add_mesh(stray, "hat", box(Vec3::UnitY(), Vec3::Ones() / 5));
    w.put("Stray_output.glb", stray);
    w.put("Attack.glb", walker("Attack"));
    w.put("Attack (1).glb", walker("Attack"));
    MergeReport report;
    const Model unit = merge_into(w, {}, &report);
    EXPECT_EQ(drawn_triangles(unit), drawn_triangles(figure()));
    EXPECT_THAT(report.warnings, Contains(testing::Field(&Problem::remedy, HasSubstr("--character Stray_output.glb"))));
    EXPECT_EQ(unit.clips.size(), 1U);
    EXPECT_THAT(report.clips, Contains(testing::Field(&MergedClip::reason, HasSubstr("a copy of Attack"))));
}

TEST(MergeFaults, InPlaceLeavesACorpseWhereItFallsUnlessItIsNamed) {
    const Workspace w;
    w.put("unit/character.glb", figure());
    w.put("moves/Death.glb", walker("Death", 0.5, true));
    w.put("moves/Walk.glb", walker("Walk", 0.8, true));
    MergeOptions options{.source = w.src / "unit", .in_place = true, .more_sources = {w.src / "moves"}};
    const auto travels = [&] {
        const Model unit = merge_into(w, options);
        return std::vector{travel_m(unit, unit.clips.at(0)).norm(), travel_m(unit, unit.clips.at(1)).norm()};
    };
    EXPECT_THAT(travels(), ElementsAre(testing::DoubleNear(0.5, 1e-3), 0));
    options.in_place_clips = {"death"};
    EXPECT_THAT(travels(), ElementsAre(0, 0));
}

TEST(MergeFaults, ACharacterWithNoSkeletonIsCalledThat) {
    const Workspace w;
    w.put("statue.glb", catapult());
    w.put("Walk.glb", make_clip_file(figure(), walker("Walk").clips));
    EXPECT_THAT([&] { merge_into(w, {}); },
                ThrowsMessage<Error>(HasSubstr("the character has none; it cannot be rigged")));
    const MergeReport report = merge({.source = w.src, .output = w.out, .states = {{"Walk", "none"}}});
    EXPECT_THAT(report.warnings, testing::Contains(testing::Field(&Problem::rule, "not-humanoid")));
}

TEST(MergeFaults, ABasePlateFusedToAFootDoesNotSetTheSpeed) {
    Model model = walker("Walk");
    const int foot = node_named(model, "mixamorig:LeftFoot");
    const int plate = add_mesh(model, "plate", box({0, -0.2, 0}, {1.6, 0.02, 1.6}), foot);
    model.clips[0].tracks.push_back(track(plate, Channel::translation, {0, 1}, {0, 0, 1, 0, 0, -1}));
    EXPECT_NEAR(ground_speed(model, model.clips[0]).value_or(0), 0.8, 0.03);
}

}  // namespace
}  // namespace shipshape::test
