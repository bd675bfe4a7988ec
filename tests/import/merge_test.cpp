#include "shipshape/merge.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "contract/conventions.h"
#include "contract/gait.h"
#include "contract/humanoid.h"
#include "contract/names.h"
#include "edit/clip_file.h"
#include "support/figures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Model with_clips(const std::vector<std::string>& names, bool travels = false) {
    Model model = figure();
    for (const std::string& name : names)
        model.clips.push_back(stride(model, name, 0.8 + (0.01 * static_cast<double>(model.clips.size())), travels));
    return model;
}

MergeOptions options_for(const Workspace& w) {
    return {.source = w.src, .output = w.root / "unit"};
}

/// `name=state` for each clip that was kept.
std::vector<std::string> kept(const MergeReport& report) {
    std::vector<std::string> clips;
    for (const MergedClip& clip : report.clips) {
        if (!clip.name.empty()) clips.push_back(clip.name + "=" + clip.state);
    }
    return clips;
}

/// The two files, put together again: they have the same nodes.
Model merged_unit(const Workspace& w) {
    Model model = read_glb(w.root / "unit/character.glb");
    model.clips = read_glb(w.root / "unit/animations.glb").clips;
    return model;
}

Vec3 place_of(const Model& model, const std::string& key, double time_s) {
    return world_pose_at(model, model.clips.at(0), time_s).world[nodes_by_key(model).at(key)].translation();
}

TEST(Merge, MeshyDownloadsAreNamedAfterTheirFilesAndSplitInTwo) {
    const Workspace w;
    for (const std::string clip : {"Walking", "Dead", "Boxing_Practice"}) {
        w.put("Meshy_AI_Idle_Knight_Animation_" + clip + "_withSkin.glb",
              with_clips({"Armature|Unreal Take|baselayer"}));
    }
    w.put("Meshy_AI_Idle_Knight_Character_output.glb", figure());
    const MergeReport report = merge(options_for(w));
    EXPECT_THAT(report.character, HasSubstr("Character_output"));
    EXPECT_THAT(kept(report), ElementsAre("Dead=death", "Walking=walk"));
    EXPECT_THAT(report.clips.at(0).reason, HasSubstr("no alias"));

    const Model character = read_glb(w.root / "unit/character.glb");
    const Model animations = read_glb(w.root / "unit/animations.glb");
    EXPECT_THAT(character.clips, IsEmpty());
    EXPECT_EQ(animations.meshes.size() + animations.materials.size() + animations.images.size(), 0);
    ASSERT_EQ(animations.nodes.size(), character.nodes.size());
    for (std::size_t i = 0; i < character.nodes.size(); ++i) {
        EXPECT_EQ(animations.nodes[i].name, character.nodes[i].name);
        EXPECT_EQ(animations.nodes[i].parent, character.nodes[i].parent);
        EXPECT_EQ(to_matrix(animations.nodes[i].rest).matrix(), to_matrix(character.nodes[i].rest).matrix());
    }
}

TEST(Merge, WordsThatFileNamesShareAreLeftOutUnlessTheyAreTheState) {
    for (const auto& [first, second, expected] :
         {std::tuple{"Dead Orc Idle v2", "Dead Orc Run v2", std::vector<std::string>{"Idle=idle", "walk_run=walk"}},
          std::tuple{"Walk_A", "Walk_B", std::vector<std::string>{"Walk_A=walk", "Walk_B=walk"}}}) {
        const Workspace w;
        for (const auto& [file, speed] : {std::pair(first, 0.8), std::pair(second, 0.9)}) {
            Model model = figure();
            model.clips.push_back(stride(model, "mixamo.com", speed, false));
            w.put(std::string(file) + ".glb", model);
        }
        EXPECT_EQ(kept(merge(options_for(w))), expected);
    }
}

TEST(Merge, FlagsKeepCastersWorkersAndFunIdles) {
    const Workspace w;
    w.put("mage.glb", with_clips({"Idle", "Spell_A", "Spellcast_B", "Cast_Bolt", "Spell_2", "Harvest", "Mining",
                                  "Dance", "Jump", "Jump_High", "Sneeze"}));
    MergeOptions options = options_for(w);
    EXPECT_THAT(kept(merge(options)), ElementsAre("Idle=idle", "Spell_2=special_2", "Jump=hop", "Jump_High=hop"));
    options.caster = options.worker = options.fun_idles = true;
    options.states = {{"sneeze", "attack"}, {"Idle", "none"}};
    EXPECT_THAT(kept(merge(options)),
                ElementsAre("special_1_spell_a=special_1", "special_3_b=special_3", "special_1_cast_bolt=special_1",
                            "Spell_2=special_2", "Harvest=gather", "gather_mining=gather", "idle_dance=idle",
                            "Jump=hop", "idle_bounce_high=idle", "attack_sneeze=attack"));
    options.states = {{"Cough", "attack"}};
    EXPECT_THAT([&] { merge(options); }, ThrowsMessage<Error>(HasSubstr("Cough")));
}

TEST(Merge, ABareSubstringMatchFilesWrittenNamesAsWeDo) {
    const Workspace w;
    w.put("unit.glb", with_clips({"Soldier_Idle", "Undead_Walk", "White_Idle", "Idle_Jump", "Jump_Idle", "Idle", "Idle",
                                  "Hit_Reaction", "Lie_Idle", "Running", "Remove_Hat"}));
    MergeOptions options = options_for(w);
    options.keep_all = true;
    std::set<std::string> names;
    for (const MergedClip& clip : merge(options).clips) {
        EXPECT_TRUE(names.insert(lower_case(clip.name)).second) << clip.name;
        std::set<std::string> matched;
        for (const StateRule& rule : default_conventions().states) {
            for (const auto* aliases : {&rule.aliases, &rule.weak_aliases}) {
                for (const std::string& alias : *aliases) {
                    if (normalised(clip.name).find(alias) != std::string::npos) matched.insert(rule.state);
                }
            }
        }
        // A game that knows no run has always taken one for a weak walk.
        if (clip.state == "run") matched.erase("walk");
        EXPECT_EQ(matched, clip.state.empty() ? std::set<std::string>() : std::set{clip.state})
            << clip.source_name << " as " << clip.name;
    }
    EXPECT_EQ(names.size(), 11);
}

TEST(Merge, CommonSpellingsOfABoneHaveOneKey) {
    for (const char* name : {"RightHand", "mixamorig:RightHand", "mixamorig5RightHand", "Hand.R", "hand_r",
                             "DEF-hand.R", "Bip01 R Hand", "righthand"}) {
        EXPECT_EQ(bone_key(name), "hand.r") << name;
    }
    EXPECT_EQ(bone_key("mixamorig:LeftHandIndex1"), bone_key("index_01_l"));
    EXPECT_NE(bone_key("LeftLeg"), bone_key("LeftUpLeg"));
}

std::string unreal_name(const std::string& side, const std::string& bone) {
    const std::map<std::string, std::string> names{
        {"Hips", "pelvis"}, {"UpLeg", "thigh"}, {"Leg", "calf"}, {"Arm", "upperarm"}, {"ForeArm", "lowerarm"}};
    return (names.contains(bone) ? names.at(bone) : lower_case(bone)) +
           (side.empty() ? "" : "_" + lower_case(side.substr(0, 1)));
}

TEST(Merge, TheSameRigUnderOtherNamesIsCopiedExactly) {
    const Workspace w;
    const Model source = with_clips({"Walk"});
    w.put("character.glb", figure({.name = unreal_name}));
    w.put("walk.glb", make_clip_file(source, source.clips));
    EXPECT_FALSE(merge(options_for(w)).clips.at(0).retargeted);
    for (const char* key : {"hand.r", "foot.l", "foot.r"})
        EXPECT_LT((place_of(merged_unit(w), key, 0.3) - place_of(source, key, 0.3)).norm(), 1e-6);
}

TEST(Merge, OtherProportionsUnitsRestPosesAndAxesAreRetargeted) {
    const Model source = with_clips({"Walk"}, true);
    for (const FigureShape& shape :
         {FigureShape{.leg_m = 0.45}, FigureShape{.unit_m = 0.01}, FigureShape{.arm_droop_deg = 45},
          FigureShape{.roll_deg = 37}, FigureShape{unreal_name, 1.5, 60, 0.01, 71}}) {
        SCOPED_TRACE(testing::Message() << shape.leg_m << " " << shape.arm_droop_deg << " " << shape.unit_m << " "
                                        << shape.roll_deg);
        const Workspace w;
        w.put("character.glb", figure(shape));
        w.put("walk.glb", source);
        EXPECT_NEAR(merge(options_for(w)).clips.at(0).speed.value(), 0.8 * shape.leg_m / 0.9, 0.01);
        const Model unit = merged_unit(w);
        for (const double time_s : {0.0, 0.37, 1.0}) {
            for (const auto& [from, to] :
                 {std::pair{"upperarm", "forearm"}, {"forearm", "hand"}, {"thigh", "shin"}, {"shin", "foot"}}) {
                for (const std::string side : {".l", ".r"}) {
                    const auto limb = [&](const Model& model) {
                        return Vec3(place_of(model, to + side, time_s) - place_of(model, from + side, time_s));
                    };
                    EXPECT_LT(angle_deg(limb(unit), limb(source)), 0.5) << from << side;
                }
            }
            EXPECT_NEAR(place_of(unit, "foot.l", time_s).y(), 0.1, 0.003);
            EXPECT_NEAR(place_of(unit, "foot.l", time_s).z(), place_of(unit, "foot.l", 0).z(), 0.01)
                << "a planted foot does not slide";
        }
    }
}

TEST(Merge, ABoneThatCannotBeBoundIsAnErrorThatListsIt) {
    const Workspace w;
    Model source = with_clips({"Walk"});
    source.nodes[node_named(source, "mixamorig:RightForeArm")].name = "Bone.017";
    w.put("character.glb", figure());
    w.put("walk.glb", source);
    MergeOptions options = options_for(w);
    EXPECT_THAT([&] { merge(options); }, ThrowsMessage<Error>(AllOf(HasSubstr("walk.glb"), HasSubstr("Bone.017"),
                                                                    HasSubstr("mixamorig:RightForeArm"))));
    EXPECT_FALSE(std::filesystem::exists(options.output));
    options.allow_unbound = true;
    EXPECT_THAT(merge(options).warnings, ElementsAre(testing::Field(&Problem::rule, "bones-unbound")));
}

TEST(Merge, AWalksSpeedIsInTheSidecarFromItsRootOrItsFootAndOutlivesInPlace) {
    for (const auto& [travels, in_place] : {std::pair{true, false}, {true, true}, {false, false}}) {
        const Workspace w;
        w.put("unit.glb", with_clips({"Walk"}, travels));
        MergeOptions options = options_for(w);
        options.in_place = in_place;
        options.placement.height_m = 3.6;
        merge(options);
        EXPECT_NEAR(place_of(merged_unit(w), "hips", 1).z(), travels && !in_place ? 1.6 : 0, 1e-5);
        shipshape::build({.source = options.output, .output = w.out, .tiers = {1024}, .use_cache = false});
        EXPECT_NEAR(w.sidecar("character")["clips"]["walk"][0]["speed"].get<double>(), 1.6, 0.02)
            << "twice the height, so twice 0.8";
    }
}

TEST(Merge, OverwritesOnlyWhatItWroteAndSaysWhatABrokenFileIs) {
    const Workspace w;
    w.put("character.glb", with_clips({"Walk"}));
    MergeOptions options = options_for(w);
    merge(options);
    EXPECT_NO_THROW(merge(options));
    write_file(options.output / "character.glb", bytes_of(std::string("the artist's own")));
    EXPECT_THAT([&] { merge(options); }, ThrowsMessage<Error>(HasSubstr("--overwrite")));
    options.overwrite = true;
    EXPECT_NO_THROW(merge(options));
    EXPECT_THAT(([&] { merge({.source = w.src, .output = w.src, .overwrite = true}); }),
                ThrowsMessage<Error>(HasSubstr("one of the sources")));
    w.put("run.fbx", std::string("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27));
    EXPECT_THAT([&] { merge(options); }, ThrowsMessage<Error>(AllOf(HasSubstr("run.fbx"), HasSubstr("truncated"))));
}

TEST(Placement, SettingsTurnScaleAndStandAModelAndAddASocket) {
    const Workspace w;
    Model model = figure({.unit_m = 0.01});
    model.nodes[0].rest.translation = {5, 2, -3};
    model.nodes[0].rest.rotation = Eigen::AngleAxisd(radians(90), Vec3::UnitY());
    for (const char* id : {"told", "found"}) w.put(std::string(id) + ".glb", model);
    w.put("shipshape.json",
          R"({"ground": true, "height": 0.9, "faces": "+X", "tiers": [1024], "assets": {"found": {"faces": "auto"}},
                               "addSockets": {"torch": {"bone": "hand_r", "offset": [0, 0, 0.25]}}})");
    EXPECT_THAT(w.build().errors, IsEmpty());
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
    for (const char* id : {"told", "found"}) {
        const Model lod = w.lod(id);
        EXPECT_LT((rest_bounds(lod).min() - Vec3(-0.45, 0, -0.05)).norm(), 1e-3);
        EXPECT_LT((rest_bounds(lod).max() - Vec3(0.45, 0.9, 0.05)).norm(), 1e-3);
        const Affine torch = rest_world_pose(lod).world[w.sidecar(id)["sockets"]["torch"]["node"].get<int>()];
        EXPECT_LT((torch.translation() - Vec3(-0.4, 0.75, 0.25)).norm(), 1e-6);
        EXPECT_NEAR(torch.linear().determinant(), 1, 1e-6);
    }
}

TEST(CommonClips, SkinsWithEqualOrNamedClipFilesShareOneCopyAndEachIsChecked) {
    const Workspace w;
    const Model source = with_clips({"Idle", "Walk"});
    const Model clips = make_clip_file(source, source.clips);
    Model helmeted = figure();
    add_mesh(helmeted, "helmet", ball({0, 0.2, 0}, 0.2, 4), node_named(helmeted, "mixamorig:Head"));
    w.put("a/character.glb", figure());
    w.put("a/animations.glb", clips);
    w.put("b/character.glb", helmeted);
    w.put("b/animations.glb", clips);
    w.put("c.glb", helmeted);
    w.put("rigs/biped.glb", clips);
    w.put("shipshape.json", R"({"tiers": [1024], "assets": {"c": {"animations": "rigs/biped.glb", "height": 3}}})");
    EXPECT_THAT(w.build().errors, IsEmpty());
    const Manifest manifest = w.manifest();
    ASSERT_EQ(manifest.assets.size(), 3);
    for (const auto& [id, asset] : manifest.assets)
        EXPECT_EQ(asset.animations, manifest.assets.at("a").animations) << id;
    EXPECT_THAT(manifest.assets.at("a").animations, testing::StartsWith("a.animations."));
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());

    helmeted.nodes[node_named(helmeted, "mixamorig:LeftHand")].name = "Hook";
    w.put("c.glb", helmeted);
    w.build();
    EXPECT_THAT(failed_rules(w.verify()), ElementsAre("bones-differ"));
    EXPECT_NE(w.manifest().assets.at("c").animations, manifest.assets.at("a").animations);
}

}  // namespace
}  // namespace shipshape::test
