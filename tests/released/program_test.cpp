// Written against the headers of release 7cd53f0. Add to it, but change nothing: it must go on compiling as it is.
#include <gmock/gmock.h>
#include <shipshape/build.h>
#include <shipshape/cad.h>
#include <shipshape/inspect.h>
#include <shipshape/merge.h>
#include <shipshape/package.h>
#include <shipshape/pivot.h>
#include <shipshape/repair.h>
#include <shipshape/split.h>
#include <shipshape/sprites.h>
#include <shipshape/sync.h>
#include <shipshape/trim.h>
#include <shipshape/verify.h>
#include <shipshape/view.h>

#include "platform/temporary_folder.h"

namespace {

using testing::HasSubstr;

class ReleasedProgram : public testing::Test {
protected:
    ReleasedProgram() {
        std::filesystem::copy(SHIPSHAPE_ROOT "/tests/released/7cd53f0", root, std::filesystem::copy_options::recursive);
    }

    shipshape::TemporaryFolder folder;
    std::filesystem::path root = folder.path();
    std::filesystem::path runner = root / "models/runner.glb";
};

TEST_F(ReleasedProgram, BuildsVerifiesAndTrims) {
    const shipshape::BuildReport built = shipshape::build({.source = runner,
                                                           .output = root / "new",
                                                           .target = shipshape::Target::godot,
                                                           .textures = shipshape::Textures::webp,
                                                           .tiers = {512},
                                                           .embed_clips = true,
                                                           .check = false,
                                                           .use_cache = false,
                                                           .cache = "",
                                                           .threads = 1,
                                                           .on_progress = [](std::size_t, std::size_t) {},
                                                           .sprites = false,
                                                           .flatten = true,
                                                           .keep = {"body"},
                                                           .effort = shipshape::Effort::fast,
                                                           .shard = std::optional<shipshape::Shard>(),
                                                           .endpoint = "",
                                                           .memory_mb = 100});
    const shipshape::AssetReport& asset = built.assets.at(0);
    const struct shipshape::RungReport& lod = asset.rungs.at(0);
    EXPECT_EQ(std::tuple(asset.id, asset.source.triangles, lod.tier, built.rungs_simplified, built.textures_encoded),
              std::tuple("runner", 36, 512, 1, 0));
    EXPECT_EQ(lod.cost.bytes, std::filesystem::file_size(root / "new" / lod.path));
    EXPECT_EQ(lod.stopped_short, lod.cost.triangles > lod.triangle_target + 1);

    const shipshape::VerifyReport verdict = shipshape::verify({.source = runner,
                                                               .shipped = (root / "new").string(),
                                                               .deep = true,
                                                               .strict = false,
                                                               .pattern = "",
                                                               .clips_pattern = "",
                                                               .tiers = {},
                                                               .threads = 1});
    EXPECT_TRUE(passed(verdict)) << to_json(verdict);
    EXPECT_LE(verdict.files.at(0).surface_error.value(), lod.error + 0.001);
    EXPECT_THAT(to_junit(verdict), HasSubstr("<testsuite"));
    EXPECT_TRUE(shipshape::trim({.built = root / "new", .cache = "", .days = 0, .max_size_mb = {}, .dry_run = true})
                    .deleted.empty());
}

TEST_F(ReleasedProgram, MergesInspectsAndBakes) {
    const shipshape::MergeReport merged =
        shipshape::merge({.source = runner,
                          .output = root / "unit",
                          .character = runner,
                          .caster = false,
                          .worker = false,
                          .fun_idles = false,
                          .keep_all = true,
                          .states = {{"Attack", "gather"}},
                          .in_place = true,
                          .allow_unbound = false,
                          .overwrite = false,
                          .placement = {.ground = true,
                                        .faces = shipshape::Facing::plus_x,
                                        .height_m = 2,
                                        .sockets = {{.name = "muzzle", .bone = "RightHand", .offset_m = {0, 0, 1}}}}});
    EXPECT_EQ(std::ranges::find(merged.clips, "Attack", &shipshape::MergedClip::source_name)->state, "gather");
    EXPECT_THAT(shipshape::inspect(root / "unit/character.glb").assets.at(0).json, HasSubstr("\"muzzle\""));
    const shipshape::SpritesReport baked = shipshape::sprites({.source = runner,
                                                               .output = root / "sprites",
                                                               .size = 16,
                                                               .fps = 4,
                                                               .frames = 2,
                                                               .elevation_deg = 30,
                                                               .format = shipshape::SpriteFormat::png,
                                                               .overwrite = false,
                                                               .threads = 1});
    EXPECT_THAT(baked.sprites.at(0).animations, testing::Contains("walk"));
}

TEST_F(ReleasedProgram, CutsAndRepairs) {
    const shipshape::SplitReport cut = shipshape::split({.source = root / "models/cart.glb",
                                                         .output = root / "cut.glb",
                                                         .preview = {},
                                                         .parts = std::vector<shipshape::SplitPart>(),
                                                         .automatic = false,
                                                         .save = false,
                                                         .library = {},
                                                         .overwrite = false,
                                                         .threads = 1});
    const shipshape::CutPart& wheel = cut.parts.at(0);
    EXPECT_NEAR(wheel.radius_m, 0.34, 0.02);
    const shipshape::PivotReport pivots = shipshape::pivot(
        {.source = root / "cut.glb", .output = root / "pivots.glb", .fit = false, .spins = {}, .overwrite = false});
    EXPECT_FALSE(pivots.parts.at(0).made_bare);
    const shipshape::RepairReport repaired = shipshape::repair(
        {.source = root / "cut.glb", .shipped = root / "pivots.glb", .output = root / "repaired.glb", .pattern = ""});
    EXPECT_TRUE(repaired.files.at(0).remaining.empty());
}

TEST_F(ReleasedProgram, EditsAPackage) {
    const std::filesystem::path shed = root / "shed";
    const shipshape::PackageReport made = shipshape::package_import({.package = shed,
                                                                     .model = root / "models/town/mill/model.glb",
                                                                     .kind = shipshape::PackageKind::building,
                                                                     .target = {},
                                                                     .renames = {},
                                                                     .dry_run = false,
                                                                     .confirm = {}});
    EXPECT_EQ(made.added.size(), 3);
    shipshape::package_part(shed, "door",
                            {.name = "Gate",
                             .move_m = std::array{0.0, 1.0, 0.0},
                             .turn_deg = {},
                             .scale = {},
                             .hidden = true,
                             .fields = {{"hp", "3"}},
                             .components = {}});
    shipshape::package_remove_placement(shed, shipshape::package_place(shed, root / "models/town/barrel").id);
    const std::string undone = shipshape::package_undo(shed).step;
    EXPECT_EQ(shipshape::package_redo(shed).step, undone);
    EXPECT_THAT(shipshape::package_show(shed).document, HasSubstr("Gate"));
    EXPECT_THROW(shipshape::package_link(shed, runner), shipshape::Error);
}

TEST_F(ReleasedProgram, ServesAndIsRefusedWithAProblem) {
    std::stop_source stop;
    std::string address;
    shipshape::view({.built = root / "out",
                     .source = root / "models",
                     .port = 0,
                     .on_ready =
                         [&](const std::string& url) {
                             address = url;
                             stop.request_stop();
                         },
                     .stop = stop.get_token()});
    EXPECT_THAT(address, HasSubstr("127.0.0.1"));
    EXPECT_THROW(
        shipshape::sync_release(
            {.built = root / "absent", .destination = "nowhere", .endpoint = "", .dry_run = true, .prune = false}),
        shipshape::Error);
    try {
        shipshape::cad({.manifest = root / "absent.json",
                        .output = root / "cad",
                        .preview = {},
                        .check = false,
                        .overwrite = false,
                        .openscad = "openscad",
                        .timeout_s = 1,
                        .use_cache = false,
                        .cache = "",
                        .threads = 1});
        FAIL();
    } catch (const shipshape::Error& error) {
        const auto& [file, rule, message, remedy] = error.problem();
        EXPECT_EQ(rule, "unreadable");
        EXPECT_EQ(to_text(error.problem()), file + ": " + message + "\n  fix: " + remedy);
    }
}

}  // namespace
