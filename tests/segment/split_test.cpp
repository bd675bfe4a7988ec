#include "shipshape/split.h"

#include <gmock/gmock.h>

#include "contract/own_extras.h"
#include "image/image.h"
#include "support/fused.h"
#include "support/pictures.h"
#include "support/program.h"
#include "support/rotors.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

SplitPart top_rotor() {
    return {"rotor_top", {0.05, fused_hub_m + 0.08, -0.06}};
}

/// A model, and what `split` makes of it.
struct Splitting {
    explicit Splitting(const Model& source, std::vector<SplitPart> parts = {top_rotor()})
        : report(split({.source = space.put("unit.glb", source),
                        .output = space.root / "split.glb",
                        .parts = std::move(parts)})),
          model(read_glb(space.root / "split.glb")) {}

    [[nodiscard]] const Mesh& mesh(const std::string& node) const {
        return model.meshes.at(model.nodes[node_named(model, node)].mesh);
    }

    Workspace space;
    SplitReport report;
    Model model;
};

std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "not refused";
}

/// A hull, and loose blades over a mast.
Model loose_helicopter(const std::vector<Primitive>& more = {}) {
    Primitive all;
    join_positions(all, box({0.3, 0.6, 0.4}, {1.5, 1.2, 3}));
    join_positions(all, drum(12, 1), Affine(Eigen::Translation3d(0, 1.5, 0) * Eigen::Scaling(0.05, 1.0, 0.05)));
    join_positions(all, rotor({.blades = 4}), Affine(Eigen::Translation3d(0, fused_hub_m, 0)));
    for (const Primitive& piece : more) join_positions(all, piece);
    return model_of(all);
}

TEST(Split, BothPiecesAreClosedAndTheRotorIsOnItsShaft) {
    const Splitting cut(model_of(fused_helicopter()));
    EXPECT_TRUE(is_closed(cut.mesh("thing")));
    EXPECT_TRUE(is_closed(cut.mesh("geo_rotor_top")));
    const Affine pivot = rest_world_pose(cut.model).world[node_named(cut.model, "rotor_top")];
    EXPECT_LT((pivot.translation() - Vec3(0, fused_hub_m, 0)).norm(), 0.005);
    EXPECT_LT(angle_deg(pivot.linear().col(1), Vec3::UnitY()), 0.1);
    EXPECT_EQ(cut.report.parts.at(0).folds, 3);
    EXPECT_THAT(cut.report.warnings, IsEmpty());
}

TEST(Split, AmongHundredsOfStonesTheRotorIsFoundAndTheRestAreSaidToBeUntried) {
    std::vector<Primitive> stones;
    stones.reserve(400);
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 20; ++column)
            stones.push_back(box({1.2 + (0.2 * column), 0.06, 0.2 * row}, Vec3::Constant(0.12)));
    }
    const Workspace space;
    const SplitReport report = split({.source = space.put("unit.glb", loose_helicopter(stones)),
                                      .output = space.root / "cut.glb",
                                      .automatic = true});
    ASSERT_EQ(report.parts.size(), 1U);
    EXPECT_EQ(report.parts[0].folds, 4);
    EXPECT_EQ(std::ranges::count(report.warnings, "many-candidates", &Problem::rule), 1);
}

TEST(Split, AMirroredAndStretchedNodeKeepsItsPictureAndItsCapsFaceOut) {
    Primitive squashed = fused_helicopter();
    for (std::size_t v = 0; v < squashed.vertex_count(); ++v) find(squashed.attributes, "POSITION")->at(v)[1] /= 2;
    Model source = model_of(squashed);
    source.nodes[0].rest.scale = {-1, 2, 1};
    const Splitting cut(source);
    EXPECT_TRUE(is_closed(cut.mesh("thing")));
    EXPECT_TRUE(is_closed(cut.mesh("geo_rotor_top")));
    EXPECT_EQ(cut.model.nodes[node_named(cut.model, "rotor_top")].parent, -1);
    // Only the caps are new, and they are inside a neck of this radius.
    EXPECT_LT(sampled_distance(drawn(source), drawn(cut.model)), 0.071);
}

TEST(Split, AMeshThatAnotherNodeDrawsIsLeftWholeForIt) {
    Model source = model_of(fused_helicopter());
    source.nodes[add_empty(source, "wingman", -1, {10, 0, 0})].mesh = 0;
    const Splitting cut(source);
    EXPECT_EQ(triangle_count(cut.mesh("wingman")), triangle_count(source.meshes[0]));
    EXPECT_LT(triangle_count(cut.mesh("thing")), triangle_count(source.meshes[0]));
}

TEST(Split, MorphsAndTheirClipsFollowTheFaces) {
    Primitive skin = fused_helicopter();
    skin.morphs.push_back({{{3, std::vector(3 * skin.vertex_count(), 0.25F)}, "POSITION"}});
    Model source = model_of(skin);
    source.clips.push_back({"Swell", {track(0, Channel::weights, {0, 1}, {0, 1})}});
    const Splitting cut(source);
    EXPECT_LT(sampled_distance(drawn(source, stance_in(source, 0, 1)), drawn(cut.model, stance_in(cut.model, 0, 1))),
              0.071);
}

TEST(Split, ANameOutsideTheConventionDeclaresItsJoint) {
    const Splitting cut(model_of(fused_helicopter()), {{"fan", top_rotor().at}});
    EXPECT_EQ(own_extra(cut.model.nodes[node_named(cut.model, "fan")].carried, "joint")["kind"], "spin");
}

TEST(Split, LooseBladesTakeTheirHubAndLeaveTheirMast) {
    const Splitting cut(loose_helicopter());
    EXPECT_EQ(triangle_count(cut.mesh("geo_rotor_top")), rotor({.blades = 4}).triangle_count());
}

TEST(Split, ALoosePieceThatDoesNotRepeatStaysUnlessIncluded) {
    const Model source = loose_helicopter({box({0.6, 2.1, 0}, Vec3::Constant(0.05))});
    const std::size_t blades = rotor({.blades = 4}).triangle_count();
    EXPECT_EQ(Splitting(source).report.parts.at(0).triangles, blades);
    SplitPart part = top_rotor();
    part.include = {{0.6, 2.13, 0}};
    EXPECT_EQ(Splitting(source, {part}).report.parts.at(0).triangles, blades + 12);
}

TEST(Split, AnExcludedPieceStays) {
    SplitPart part = top_rotor();
    part.exclude = {{0, fused_hub_m + 0.14, 0}};
    EXPECT_EQ(Splitting(loose_helicopter(), {part}).report.parts.at(0).triangles,
              rotor({.blades = 4}).triangle_count() - ball(Vec3::Zero(), 0.13, 6).triangle_count());
}

TEST(Split, WarnsOfAFinInTheBladesWayAndNotOfOneJustBeyond) {
    const auto warnings = [](double out_m) {
        const Vec3 center(out_m * std::sqrt(0.5), 1.7, out_m * std::sqrt(0.5));
        return Splitting(loose_helicopter({box(center, {0.04, 1, 0.04})})).report.warnings;
    };
    EXPECT_THAT(warnings(0.9), ElementsAre(Field(&Problem::rule, "hits-hull")));
    EXPECT_THAT(warnings(1.06), IsEmpty());
}

TEST(Split, AHingeSaysHowFarItSwingsAndWarnsOfARangeBeyondThat) {
    Primitive all;
    join_positions(all, box({0, -0.5, 0}, {3, 1, 3}));
    join_positions(all, box({0, 0.5, 0.5}, {0.02, 0.002, 1}));
    SplitPart arm{.name = "arm_throw", .at = {0, 0.5, 0.7}, .direction = {{1, 0, 0}}, .axle = {{0, 0.5, 0}}};
    const Splitting free(model_of(all), {arm});
    // Its tip, a metre out, has half a metre to fall.
    EXPECT_NEAR(free.report.parts.at(0).free_swing_deg.value_or(std::array{0.0, 0.0})[1], 30, 1.01);
    EXPECT_THAT(free.report.warnings, IsEmpty());
    arm.range_deg = {-60, 40};
    const Splitting limited(model_of(all), {arm});
    EXPECT_THAT(limited.report.warnings, ElementsAre(Field(&Problem::rule, "hits-hull")));
    EXPECT_EQ(own_extra(limited.model.nodes[node_named(limited.model, "arm_throw")].carried, "joint")["range"],
              Json({-60, 40}));
}

TEST(Split, APlinthTurnsOnlyWhenItsDirectionIsGiven) {
    Primitive all;
    join_positions(all, drum(16, 0.2));
    join_positions(all, box({0.2, 2.1, 0}, {1, 4, 1.5}));
    SplitPart plinth{"rotor_base", {0, 0, 0}};
    EXPECT_THAT(refusal([&] { const Splitting cut(model_of(all), {plinth}); }), HasSubstr("cannot be cut free"));
    plinth.direction = {0, 1, 0};
    EXPECT_NEAR(Splitting(model_of(all), {plinth}).report.parts.at(0).radius_m, 1, 1e-3);
}

TEST(Split, OneBadHintWritesNothing) {
    const Workspace space;
    const Path source = space.put("unit.glb", model_of(fused_helicopter()));
    const auto before = hashes_under(space.root);
    EXPECT_THAT(refusal([&] {
                    split({source,
                           space.root / "a.glb",
                           space.root / "a.png",
                           {top_rotor(), {"wheel", {0, 0.6, 1.9}}},
                           false,
                           true});
                }),
                HasSubstr("wheel cannot be cut free"));
    EXPECT_EQ(hashes_under(space.root), before);
}

TEST(Split, ThePreviewShowsThePartInItsColourAtRestAndTurned) {
    const Workspace space;
    const SplitReport report = split({.source = space.put("unit.glb", model_of(fused_helicopter())),
                                      .preview = space.root / "cut.png",
                                      .automatic = true});
    ASSERT_EQ(report.parts.at(0).color, "orange");
    const Pixels picture = decode_image(read_file(space.root / "cut.png").view());
    const auto is_orange = [&](int x, int y) { return texel_at(picture, x, y)[0] > texel_at(picture, x, y)[2] + 60; };
    int at_rest = 0;
    int moved = 0;
    for (int y = 0; y < picture.height / 2; y += 4) {
        for (int x = 0; x < picture.width; x += 4) {
            at_rest += static_cast<int>(is_orange(x, y));
            moved += static_cast<int>(is_orange(x, y) && !is_orange(x, y + (picture.height / 2)));
        }
    }
    EXPECT_GT(at_rest, 500);
    EXPECT_GT(moved, at_rest / 4);
}

TEST(SavedCut, GoesThroughLinkedSettings) {
    const Workspace space;
    const Path source = space.put("gyro.glb", model_of(fused_helicopter()));
    const Path shared = space.put("../shared.json", "{}");
    std::filesystem::create_symlink(shared, space.src / "shipshape.json");
    split({.source = source, .parts = {top_rotor()}, .save = true});
    EXPECT_TRUE(std::filesystem::is_symlink(space.src / "shipshape.json"));
    EXPECT_TRUE(parse_json(read_file(shared).view()).contains("assets"));
}

TEST(SavedCut, BuildRepeatsItFromTheUntouchedDownloadAndOtherSettingsKeepTheirOrder) {
    const Workspace space;
    space.put("shipshape.json", R"({ "tiers": [1024], "assets": { "zeppelin": { "skip": true } }, "ground": true })");
    const Path source = space.put("gnome/gyro/character.glb", model_of(fused_helicopter()));
    const SplitReport report = split({.source = source, .parts = {top_rotor()}, .save = true});
    EXPECT_EQ(report.saved_in, space.src / "shipshape.json");
    EXPECT_THAT(std::string(text_of(read_file(report.saved_in).view())),
                testing::ContainsRegex(R"("tiers": \[1024\].*zeppelin.*gnome/gyro.*ground)"));

    ASSERT_THAT(space.build().errors, IsEmpty());
    EXPECT_EQ(space.sidecar("gnome/gyro")["parts"][0]["name"], "rotor_top");
    EXPECT_THAT(failed_rules(space.verify()), IsEmpty());
}

TEST(SavedCut, GivesTheSameBytesAsTheSearchDidOnAnyNumberOfThreads) {
    const Workspace space;
    const Path source = space.put("unit.glb", model_of(fused_helicopter()));
    split({.source = source, .output = space.root / "one.glb", .automatic = true, .threads = 1});
    split({.source = source, .output = space.root / "found.glb", .automatic = true, .save = true, .threads = 4});
    EXPECT_EQ(split({.source = source, .output = space.root / "saved.glb"}).parts.at(0).folds, 0);
    const auto hashes = hashes_under(space.root);
    EXPECT_EQ(hashes.at("found.glb"), hashes.at("saved.glb"));
    EXPECT_EQ(hashes.at("found.glb"), hashes.at("one.glb"));
}

// Users have such entries, so neither the hash's recipe nor the numbering of faces may change.
TEST(SavedCut, OneInTheFirstFormatStillNamesItsFaces) {
    Primitive all;
    join_positions(all, box({0, 0, 0}, {2, 2, 2}));
    join_positions(all, box({0, 2, 0}, {4, 0.5, 1}));
    const Workspace space;
    space.put("unit.glb", model_of(all));
    space.put("shipshape.json", R"({ "split": { "rotor_top": { "at": [0, 2, 0], "direction": [0, 1, 0],
        "settled": { "mesh": "7950865821d94338", "seeds": "12", "fence": "" } } } })");
    const SplitReport report = split({.source = space.src / "unit.glb", .output = space.root / "a.glb", .save = true});
    EXPECT_THAT(report.warnings, IsEmpty()) << text_of(read_file(report.saved_in).view());
    EXPECT_EQ(report.parts.at(0).triangles, 12);
    EXPECT_DOUBLE_EQ(report.parts.at(0).radius_m, 2.06155281);
}

TEST(SavedCut, AChangedMeshIsSearchedAgainWithAWarning) {
    const Workspace space;
    split({.source = space.put("unit.glb", model_of(fused_helicopter())), .automatic = true, .save = true});
    space.put("unit.glb", loose_helicopter());
    const BuildReport report = space.build();
    EXPECT_THAT(report.warnings, Contains(Field(&Problem::rule, "cut-unsettled")));
    EXPECT_NEAR(space.sidecar("unit")["parts"][0]["radius"], 1, 0.02);
}

TEST(SavedCut, CommentsAreNeverLost) {
    const Workspace space;
    space.put("shipshape.json", "{ // for the demo\n}");
    const Path source = space.put("unit.glb", model_of(fused_helicopter()));
    const auto before = hashes_under(space.root);
    EXPECT_THAT(refusal([&] { split({.source = source, .automatic = true, .save = true}); }), HasSubstr("comments"));
    EXPECT_EQ(hashes_under(space.root), before);
}

TEST(SplitFlags, AHintMayHaveARadiusAndADirectionWhoseSignThePivotKeeps) {
    const Workspace space;
    space.put("unit.glb", model_of(fused_helicopter()));
    const Outcome outcome =
        run(space, {"split", "src/unit.glb", "-o", "a.glb", "--json", "--part", "rotor@-0.1,2,0:1.1:0.1,-1,0"});
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_NEAR(outcome.json()["parts"][0]["axis"][1], -1, 1e-4);
}

TEST(SplitFlags, WhatCannotBeMeantIsRefusedByName) {
    const Workspace space;
    space.put("unit.glb", model_of(fused_helicopter()));
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "no part is named"},
        {{"--part", "rotor"}, "NAME@X,Y,Z"},
        {{"--part", "rotor@0,2"}, "NAME@X,Y,Z"},
        {{"--part", "rotor@0,2,nan"}, "NAME@X,Y,Z"},
        {{"--part", "rotor@0,2,0:-1"}, "radius"},
        {{"--part", "rotor@0,2,0:0,0,0"}, "no length"},
        {{"--part", "rotor@0,2,0:0.2"}, "cannot be cut free"},
        {{"--part", "thing@0,2,0"}, "has that name"},
        {{"--part", "rotor@0,2,0", "--part", "rotor@0,2,0"}, "two parts"},
        {{"--part", "rotor@0,2,0", "--range", "rotor@0,90"}, "no range"},
        {{"--part", "rotor@0,2,0", "--exclude", "rotor@0,2,0"}, "the part itself"},
        {{"--auto", "--include", "rotor@0,2,0"}, "no --part or --hinge"},
        {{"--hinge", "arm@0,2,0"}, "--axle"},
        {{"--hinge", "arm@0,20,0", "--axle", "-1,0,0:1,0,0"}, "nearest face"}};
    for (auto [arguments, expected] : cases) {
        arguments.insert(arguments.begin(), {"split", "src/unit.glb", "-o", "a.glb"});
        const Outcome outcome = run(space, arguments);
        EXPECT_EQ(outcome.status, 2) << outcome;
        EXPECT_THAT(outcome.err, HasSubstr(expected));
    }
    EXPECT_THAT(run(space, {"split", "src/unit.glb", "-o", "src/unit.glb", "--auto"}).err, HasSubstr("--overwrite"));
    EXPECT_FALSE(std::filesystem::exists(space.root / "a.glb"));
}

TEST(BladeLeft, TipsThatACutByHandLeftOnTheHullFailOnlyDeepVerify) {
    Primitive blades = rotor({.blades = 3});
    Primitive tips = blades;
    const std::vector<std::uint32_t> all = std::exchange(blades.indices, {});
    tips.indices.clear();
    for (auto corner = all.begin(); corner != all.end(); corner += 3) {
        auto& indices = (tips.positions().vec3(*corner).norm() > 0.8 ? tips : blades).indices;
        indices.insert(indices.end(), corner, corner + 3);
    }
    Model model;
    add_mesh(model, "geo_rotor", blades, add_empty(model, "rotor"));
    add_mesh(model, "hull", tips);
    const Workspace space;
    space.put("unit.glb", model);
    space.build();
    EXPECT_THAT(failed_rules(space.verify(false)), IsEmpty());
    EXPECT_THAT(failed_rules(space.verify()), ElementsAre("blade-left"));
}

TEST(BladeLeft, AFinInTheSweptDiscIsNotABlade) {
    const Splitting cut(loose_helicopter({box({0.6, 1.7, 0.6}, {0.04, 1, 0.3})}));
    const Path file = cut.space.root / "split.glb";
    EXPECT_THAT(failed_rules(verify({.source = file, .shipped = file.string(), .deep = true})), IsEmpty());
}

}  // namespace
}  // namespace shipshape::test
