#include "formats/settings.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

Settings settings_of(std::string_view text, const std::string& id = "unit") {
    return SettingsFile(bytes_of(text)).for_asset(id);
}

std::string refusal_of(std::string_view text) {
    const std::optional<Problem> problem = attempt("", [&] { settings_of(text); });
    return problem ? to_text(*problem) : "";
}

TEST(SettingsKeys, ChooseHowToBuild) {
    const Settings settings = settings_of(R"({"$schema": "x", "version": 1, "target": "godot", "textures": "keep",
        "tiers": [512, 128], "embedClips": true, "skip": true, "maxTriangles": 900,
        "ladder": {"512": {"textureSide": 64, "triangleShare": 0.3, "error": 0.07}},
        "limits": {"part": 0.1, "socket": 0.2, "angle": 3, "motion": 0.004}})");
    EXPECT_EQ(settings.target, Target::godot);
    EXPECT_EQ(settings.textures, Textures::keep);
    EXPECT_THAT(settings.tiers, ElementsAre(512, 128));
    EXPECT_TRUE(settings.embed_clips && settings.skip);
    EXPECT_EQ(settings.conventions.max_triangles, 900);
    EXPECT_THAT(*find_tier(settings.conventions, 512), testing::FieldsAre(512, 64, 0.3, 0.07, 27, 0.35, true, 0));
    EXPECT_THAT(*find_tier(settings.conventions, 256), testing::FieldsAre(256, 256, 0.25, 0.02, 27, 0.35, false, 0));
    EXPECT_THAT(settings.conventions.limits, testing::FieldsAre(0.1, 0.2, 3, 0.004, testing::_));
}

TEST(SettingsKeys, BoundAppearanceForAllTiersOrForOne) {
    const Conventions bounds =
        settings_of(
            R"({"appearance": 30, "lods": {"128": {"appearance": {"worstPatch": 0.5}}, "256": {"appearance": false}}})")
            .conventions;
    EXPECT_EQ(find_tier(bounds, 512)->psnr_db, 30);
    EXPECT_EQ(find_tier(bounds, 128)->psnr_db, 30);
    EXPECT_EQ(find_tier(bounds, 128)->worst_patch, 0.5);
    EXPECT_TRUE(meets({5, 1}, *find_tier(bounds, 256)));
    EXPECT_THAT(refusal_of(R"({"appearance": "high"})"), HasSubstr("appearance"));
}

TEST(SettingsKeys, NamePartsSocketsAndClipsInTheSidecar) {
    const Workspace space;
    Model model = worm();
    for (const char* name : {"Fan_1", "lid", "prop_crate", "arm_rest"})
        add_mesh(model, name, box({0, 0, 0}, {1, 1, 1}));
    add_empty(model, "Seat");
    add_empty(model, "nozzle");
    for (const char* name : {"Dance", "Trot", "Faint"}) model.clips.push_back({name, model.clips[0].tracks});
    space.put("unit.glb", model);
    space.put("shipshape.json", R"({"partWords": {"fan": {"kind": "spin", "axis": "Z"}, "arm": false},
        "parts": {"lid": {"kind": "hinge", "range": [0, 80], "states": {"open": 80}}, "prop_crate": false},
        "socketAliases": {"rider": ["seat"]}, "sockets": {"muzzle": "nozzle"},
        "clips": {"Dance": "special_1", "Idle": false},
        "stateAliases": {"hop": ["trot"]}, "weakStateAliases": {"death": ["faint"]}})");
    EXPECT_THAT(space.build().errors, testing::IsEmpty());
    Json sidecar = space.sidecar("unit");
    ASSERT_EQ(sidecar["parts"].size(), 2);
    EXPECT_EQ(sidecar["parts"][0]["axis"], Json({0, 0, 1}));
    EXPECT_EQ(sidecar["parts"][1]["states"]["open"], 80);
    EXPECT_EQ(sidecar["sockets"]["rider"]["name"], "Seat");
    EXPECT_EQ(sidecar["sockets"]["muzzle"]["name"], "nozzle");
    EXPECT_EQ(sidecar["clips"]["special_1"][0]["name"], "Dance");
    EXPECT_EQ(sidecar["clips"]["hop"][0]["name"], "Trot");
    EXPECT_EQ(sidecar["clips"]["death"][0]["name"], "Faint");
    EXPECT_EQ(sidecar["otherClips"][0]["name"], "Idle");
}

TEST(SettingsKeys, AreRefusedWhenMisspeltAtAnyDepth) {
    EXPECT_THAT(refusal_of(R"({"texture": "webp"})"), HasSubstr(R"(did you mean "textures"?)"));
    EXPECT_THAT(refusal_of(R"({"assets": {"other": {"embed_clips": true}}})"),
                AllOf(HasSubstr("assets.other.embed_clips"), HasSubstr(R"(did you mean "embedClips"?)")));
    EXPECT_THAT(refusal_of(R"({"ladder": {"512": {"eror": 0.1}}})"), HasSubstr(R"(did you mean "error"?)"));
    EXPECT_THAT(refusal_of(R"({"parts": {"lid": {"kind": "hinge", "Axis": "X"}}})"), HasSubstr(R"(mean "axis"?)"));
    EXPECT_THAT(refusal_of(R"({"sockets": {"muzle": "a"}})"), HasSubstr(R"(did you mean "muzzle"?)"));
    EXPECT_THAT(refusal_of(R"({"stateAliases": {"running": ["a"]}})"), HasSubstr("use one of idle, walk"));
}

TEST(SettingsKeys, AreRefusedWithAWrongOrDoubtfulValue) {
    EXPECT_THAT(refusal_of(R"({"target": "unity"})"), HasSubstr("target must be one of web, godot, plain"));
    EXPECT_THAT(refusal_of(R"({"skip": "false"})"), HasSubstr("skip must be true or false"));
    EXPECT_THAT(refusal_of(R"({"tiers": [2048]})"), HasSubstr("tiers[0] must be 1024, 512, 256 or 128"));
    EXPECT_THAT(refusal_of(R"({"lods": {"128": {"error": 4}}})"), HasSubstr("must be between"));
    EXPECT_THAT(refusal_of(R"({"lods": {}, "ladder": {}})"), HasSubstr("give only one"));
    EXPECT_THAT(refusal_of(R"({"parts": {"lid": null}})"), HasSubstr("parts.lid is null"));
    EXPECT_THAT(refusal_of(R"({"skip": true, "skip": false})"), HasSubstr("given twice"));
    EXPECT_THAT(refusal_of("{\n\"skip\": true,\n}"), HasSubstr("line 3"));
}

TEST(SettingsGlobs, StayInOneFolderButForTwoStars) {
    EXPECT_TRUE(glob_matches("dwarf/*", "dwarf/golem"));
    EXPECT_FALSE(glob_matches("dwarf/*", "dwarf/units/golem"));
    EXPECT_FALSE(glob_matches("golem", "dwarf/golem"));
    EXPECT_TRUE(glob_matches("dwarf/**", "dwarf/units/golem"));
    EXPECT_TRUE(glob_matches("**/go?em", "golem"));
    EXPECT_TRUE(glob_matches("**/units/[f-h]*", "a/b/units/golem"));
    EXPECT_TRUE(glob_matches("tank [old]", "tank [old]"));
}

TEST(SettingsGlobs, TheMostSpecificWinsAndOthersStillApply) {
    constexpr std::string_view text = R"({"target": "plain", "assets": {
        "dwarf/golem": {"maxTriangles": 3}, "dwarf/*": {"maxTriangles": 2, "embedClips": true}}})";
    const Settings golem = settings_of(text, "dwarf/golem");
    EXPECT_EQ(golem.conventions.max_triangles, 3);
    EXPECT_TRUE(golem.embed_clips);
    EXPECT_EQ(golem.target, Target::plain);
    EXPECT_EQ(settings_of(text, "dwarf/ram").conventions.max_triangles, 2);
    EXPECT_FALSE(settings_of(text, "elf/ram").embed_clips);
}

TEST(SettingsInAFolder, SkipAssetsWarnOfIdleGlobsAndGiveWayToFlags) {
    const Workspace space;
    space.put("unit.glb", catapult());
    space.put("drafts/broken.glb", "");
    space.put("shipshape.json", R"({"tiers": [512], "assets": {"drafts/**": {"skip": true}, "unit.glb": {}}})");
    const Outcome outcome = run(space, {"build", "src", "-o", "out", "--tiers", "256"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(R"("unit.glb" matches no asset)"));
    EXPECT_THAT(space.manifest().assets, ElementsAre(Key("unit")));
    EXPECT_THAT(space.manifest().assets.at("unit").models, ElementsAre(testing::Field(&ManifestLod::tier, 256)));
}

TEST(SettingsInAFolder, StopTheBuildWhenWrong) {
    const Workspace space;
    space.put("unit.glb", catapult());
    space.put("shipshape.json", R"({"tier": [512]})");
    const Outcome outcome = run(space, {"build", "src", "-o", "out"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(R"(src/shipshape.json: unknown key "tier")"));
    EXPECT_FALSE(std::filesystem::exists(space.out));
}

}  // namespace
}  // namespace shipshape::test
