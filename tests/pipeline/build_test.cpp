#include <gmock/gmock.h>

#include "gltf/file.h"
#include "support/document.h"
#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

Model painted_worm() {
    return painted(worm(), small_png());
}

Model without_clips(Model model) {
    model.clips.clear();
    return model;
}

Model without_meshes(Model model) {
    model.meshes.clear();
    for (Node& node : model.nodes) node.mesh = node.skin = -1;
    return model;
}

Json extensions_of_best_lod(const Workspace& space, const std::string& id) {
    const GltfFile file = open_gltf(read_file(space.out / space.manifest().assets.at(id).models[0].path));
    return parse_json(file.json.view()).value("extensionsUsed", Json::array());
}

TEST(Build, WritesTheSameBytesOnAnyThreadsFromAnyPath) {
    const Workspace here;
    const Workspace there;
    for (const Workspace* space : {&here, &there}) {
        space->put("worm.glb", painted_worm());
        space->put("siege/catapult.glb", catapult());
    }
    ASSERT_EQ(run(here, {"build", "src", "-o", "out", "-j", "1"}).status, 0);
    ASSERT_EQ(run(there, {"build", there.src.string() + "/", "-o", "./out/", "-j", "2", "--no-cache"}).status, 0);
    EXPECT_EQ(hashes_under(here.out), hashes_under(there.out));
    EXPECT_FALSE(fs::exists(there.root / "cache"));
}

TEST(Build, WithNothingChangedEncodesAndWritesNothing) {
    const Workspace space;
    space.put("worm.glb", painted_worm());
    EXPECT_EQ(space.build().textures_encoded, 1);
    const auto written = fs::last_write_time(space.out);
    const BuildReport again = space.build();
    EXPECT_EQ(again.textures_encoded + again.rungs_simplified, 0);
    EXPECT_TRUE(again.assets.at(0).cached);
    EXPECT_EQ(fs::last_write_time(space.out), written);
}

TEST(Build, AChangedClipEncodesNoTextureAndGivesTheBytesOfAFreshBuild) {
    const Workspace space;
    Model model = painted_worm();
    space.put("worm.glb", model);
    space.build();
    model.clips[0].tracks[0] = turning(1, Vec3::UnitZ(), {0, 30, 0});
    space.put("worm.glb", model);
    const BuildReport again = space.build();
    EXPECT_FALSE(again.assets.at(0).cached);
    EXPECT_EQ(again.textures_encoded, 0);
    EXPECT_EQ(run(space, {"build", "src", "-o", "out", "--check"}).status, 0);
}

TEST(Build, ChangedSettingsAreNotServedFromTheCache) {
    const Workspace space;
    space.put("worm.glb", worm());
    space.build();
    space.put("shipshape.json", R"({"clips": {"Walk": "attack"}})");
    space.build();
    EXPECT_EQ(space.sidecar("worm")["clips"]["attack"][0]["name"], "Walk");
}

TEST(Build, EqualLodsShareAFile) {
    const Workspace space;
    Model crate;
    add_mesh(crate, "crate", box({0, 0.5, 0}, {1, 1, 1}));
    space.put("crate.glb", crate);
    space.build();
    EXPECT_EQ(space.manifest().assets.at("crate").models.size(), 4);
    EXPECT_EQ(hashes_under(space.out).size(), 3) << "one LOD, the sidecar and the manifest";
}

TEST(Build, CheckPassesAFreshReleaseFailsAStaleOneAndWritesNothing) {
    const Workspace space;
    const std::vector<std::string> check{"build", "src", "-o", "out", "--check"};
    space.put("unit.glb", catapult());
    EXPECT_EQ(run(space, check).status, 1);
    EXPECT_FALSE(fs::exists(space.out));
    space.build();
    EXPECT_EQ(run(space, check).status, 0);
    space.put("unit.glb", worm());
    const auto before = hashes_under(space.root);
    const Outcome stale = run(space, check);
    EXPECT_EQ(stale.status, 1);
    EXPECT_THAT(stale.out, HasSubstr("manifest.json: it differs from a fresh build"));
    EXPECT_EQ(hashes_under(space.root), before);
}

TEST(Build, WatchRebuildsWhatChangesAndOutlivesABrokenSave) {
    const Workspace space;
    space.put("catapult.glb", catapult());
    Program watcher(space, {"build", "src", "-o", "out", "--watch"});
    const auto hears = [&](const std::string& words) {
        return watcher.wait_until(
            [&](const Outcome& so_far) { return (so_far.out + so_far.err).find(words) != std::string::npos; });
    };
    ASSERT_TRUE(hears("Watching"));
    space.put("shipshape.json", "{");
    ASSERT_TRUE(hears("truncated"));
    space.put("shipshape.json", "{}");
    space.put("worm.glb", worm());
    ASSERT_TRUE(hears("Built 2 assets"));
    EXPECT_THAT(space.manifest().assets, ElementsAre(Key("catapult"), Key("worm")));
}

TEST(Build, WatchOfOneModelFollowsItsTextures) {
    const Workspace space;
    Document document = document_of(painted(catapult(), small_png()));
    document.json["images"][0] = {{"uri", "paint.png"}};
    space.put("catapult.gltf", document.gltf());
    Program watcher(space, {"build", "src/catapult.gltf", "-o", "out", "--watch"});
    ASSERT_TRUE(
        watcher.wait_until([](const Outcome& so_far) { return so_far.err.find("Watching") != std::string::npos; }));
    space.put("paint.png", text_of(small_png()));
    EXPECT_TRUE(watcher.wait_until([&](const Outcome&) { return fs::exists(space.out / manifest_name); }));
}

TEST(Build, SkinnedClipsAreSharedUnlessEmbedded) {
    const Workspace space;
    space.put("worm.glb", worm());
    space.build();
    EXPECT_THAT(space.lod("worm").clips, IsEmpty());
    EXPECT_EQ(space.animations("worm").clips.size(), 2);
    EXPECT_THAT(space.animations("worm").meshes, IsEmpty());
    ASSERT_EQ(run(space, {"build", "src", "-o", "out", "--embed-clips"}).status, 0);
    EXPECT_EQ(space.manifest().assets.at("worm").animations, "");
    EXPECT_EQ(space.lod("worm", 128).clips.size(), 2);
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST(Build, TiersComeBestFirstWhateverTheirOrder) {
    const Workspace space;
    space.put("unit.glb", catapult());
    ASSERT_EQ(run(space, {"build", "--tiers", "128,512", "src", "-o", "out"}).status, 0);
    EXPECT_THAT(space.manifest().assets.at("unit").models,
                ElementsAre(testing::Field(&ManifestLod::tier, 512), testing::Field(&ManifestLod::tier, 128)));
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST(Build, EachTargetUsesOnlyWhatItsReadersKnow) {
    const Workspace space;
    space.put("unit.glb", painted(catapult(), small_png()));
    const auto extensions_for = [&](const char* target) {
        EXPECT_EQ(run(space, {"build", "src", "-o", "out", "--target", target}).status, 0);
        EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
        return extensions_of_best_lod(space, "unit").get<std::vector<std::string>>();
    };
    EXPECT_THAT(extensions_for("web"), testing::IsSupersetOf({"EXT_meshopt_compression", "KHR_texture_basisu"}));
    EXPECT_THAT(extensions_for("godot"), ElementsAre("EXT_texture_webp"));
    EXPECT_THAT(extensions_for("plain"), IsEmpty());
}

TEST(Build, KeptTexturesAreTheSourcesBytes) {
    const Workspace space;
    space.put("unit.glb", painted(catapult(), small_png()));
    ASSERT_EQ(run(space, {"build", "src", "-o", "out", "--textures", "keep"}).status, 0);
    EXPECT_EQ(text_of(space.lod("unit", 128).images.at(0).bytes.view()), text_of(small_png()));
}

TEST(AssetIds, ArePathsWithoutExtensionOrFinalCharacter) {
    const Workspace space;
    for (const char* name : {"dwarf/units/golem/character.glb", "dwarf/obelisk.v2.glb", "character.glb",
                             ".trash/old.glb", "dwarf/._obelisk.v2.glb"})
        space.put(name, catapult());
    EXPECT_THAT(space.build().errors, IsEmpty());
    EXPECT_THAT(space.manifest().assets,
                ElementsAre(Key("character"), Key("dwarf/obelisk.v2"), Key("dwarf/units/golem")));
    EXPECT_EQ(run(space, {"build", "src/dwarf/obelisk.v2.glb", "-o", "one", "--json"}).json()["assets"].begin().key(),
              "obelisk.v2");
}

TEST(AssetIds, ClipsBesideACharacterBelongToIt) {
    const Workspace space;
    space.put("elf/character.glb", without_clips(worm()));
    space.put("elf/animations.glb", without_meshes(worm()));
    EXPECT_THAT(space.build().errors, IsEmpty());
    EXPECT_THAT(space.manifest().assets, ElementsAre(Key("elf")));
    EXPECT_EQ(space.sidecar("elf")["clips"]["walk"][0]["file"], "animations");
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());

    Model fewer = without_meshes(worm());
    fewer.clips.pop_back();
    space.put("elf/animations.glb", fewer);
    EXPECT_THAT(failed_rules(space.verify()), ElementsAre("stale"));
}

TEST(AssetIds, TwoSourcesWithOneIdAreAnErrorThatNamesBoth) {
    for (const char* rival : {"golem.gltf", "golem.GLB", "golem/character.glb"}) {
        const Workspace space;
        for (const char* name : {"golem.glb", rival, "other.glb"}) space.put(name, catapult());
        const Outcome outcome = run(space, {"build", "src", "-o", "out"});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("src/golem.glb"), HasSubstr(rival)));
        EXPECT_THAT(space.manifest().assets, ElementsAre(Key("other")));
    }
}

TEST(OutputFolder, IsRefusedWhereItWouldBeReadBack) {
    const Workspace space;
    space.put("src/unit.glb", catapult());
    fs::create_directory_symlink("src", space.root / "alias");
    for (const char* output : {"src", "src/", "src/out", "out/../src/out", "alias/out", "."}) {
        const Outcome outcome = run(space, {"build", "src", "-o", output});
        EXPECT_EQ(outcome.status, 2) << output;
        EXPECT_THAT(outcome.err, HasSubstr("read back as a source"));
    }
    EXPECT_EQ(hashes_under(space.src).size(), 1);
}

TEST(OutputFolder, IsRefusedWhenTheSourcesLinkToIt) {
    const Workspace space;
    space.put("unit.glb", catapult());
    space.build();
    fs::create_directory_symlink(space.out, space.src / "built");
    EXPECT_THAT(run(space, {"build", "src", "-o", "out"}).err, HasSubstr("read back as a source"));
}

TEST(OutputFolder, MayBeHiddenInTheSourcesOrBesideOneModel) {
    const Workspace space;
    space.put("unit.glb", catapult());
    EXPECT_EQ(run(space, {"build", "src", "-o", "src/.out"}).status, 0);
    EXPECT_EQ(run(space, {"build", "src", "-o", "src/.out"}).status, 0);
    EXPECT_EQ(run(space, {"build", "src/unit.glb", "-o", "src"}).status, 0);
}

}  // namespace
}  // namespace shipshape::test
