#include "shipshape/pivot.h"

#include <gmock/gmock.h>

#include "geometry/surface.h"
#include "gltf/glb.h"
#include "model/pose.h"
#include "shipshape/inspect.h"
#include "support/models.h"
#include "support/rotors.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// As an OBJ converter leaves it: the rotor's node is at the origin, and its place is in its vertices.
Model helicopter(const std::string& name, const Affine& rotor_frame) {
    Model model;
    const int body = add_mesh(model, "body", ball({0, 1, 0}, 0.8));
    Primitive blades;
    join_positions(blades, rotor({.blades = 3}), rotor_frame);
    const int part = add_mesh(model, name, blades, body);
    add_empty(model, "tip_light", part, rotor_frame * Vec3(1, 0, 0));
    return model;
}

Affine tilted_hub() {
    return Affine(Eigen::Translation3d(0.3, 2, -0.4) * Eigen::AngleAxisd(radians(25), Vec3::UnitX()));
}

/// Every vertex, in order of mesh, and then the place of `tip_light`.
std::vector<Vec3> picture_of(const Model& model) {
    const WorldPose rest = rest_world_pose(model);
    Surface surface;
    for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
        append_node(surface, model, rest,
                    static_cast<int>(std::ranges::find(model.nodes, mesh, &Node::mesh) - model.nodes.begin()));
    }
    surface.points.emplace_back(rest.world[node_named(model, "tip_light")].translation());
    return surface.points;
}

void expect_same_picture(const Model& before, const Model& after) {
    const std::vector<Vec3> a = picture_of(before);
    const std::vector<Vec3> b = picture_of(after);
    ASSERT_EQ(a.size(), b.size());
    for (std::size_t i = 0; i < a.size(); ++i) ASSERT_LT((a[i] - b[i]).norm(), 1e-6) << i;
}

std::string bytes_in(const Path& path) {
    return std::string(text_of(read_file(path).view()));
}

TEST(Pivot, MakesEmptyPivotsAndLeavesTheBinaryChunkAlone) {
    const Workspace w;
    const Model source = helicopter("rotor_main", tilted_hub());
    const Path input = w.put("heli.glb", source);
    const PivotReport report = pivot({input, w.root / "bare.glb"});
    const Model emptied = read_glb(w.root / "bare.glb");
    EXPECT_EQ(emptied.nodes[node_named(emptied, "rotor_main")].mesh, -1);
    EXPECT_EQ(emptied.nodes[node_named(emptied, "geo_rotor_main")].parent, node_named(emptied, "rotor_main"));
    expect_same_picture(source, emptied);
    EXPECT_EQ(text_of(split_glb(read_file(input)).binary.view()),
              text_of(split_glb(read_file(w.root / "bare.glb")).binary.view()));
    EXPECT_THAT(report.warnings, testing::Contains(testing::Field(&Problem::rule, "off-hub")))
        << "without --fit, it says what is still wrong";
}

TEST(Pivot, FitPutsTheOriginOnTheHubAndTheAxisOnTheShaft) {
    const Workspace w;
    const Model source = helicopter("prop_tail", tilted_hub());
    pivot({w.put("heli.glb", source), w.root / "fitted.glb", true});
    const Model fitted = read_glb(w.root / "fitted.glb");
    const Affine frame = rest_world_pose(fitted).world[node_named(fitted, "prop_tail")];
    EXPECT_LT((frame.translation() - tilted_hub().translation()).norm(), 0.003);
    EXPECT_LT(angle_deg(frame.linear().col(2), tilted_hub().linear().col(1)), 0.05);
    expect_same_picture(source, fitted);
}

TEST(Pivot, FitKeepsThePictureUnderMirroredAndUnevenScales) {
    for (const Vec3& scale : {Vec3(-1, 1, 1), Vec3(2, 0.5, 1)}) {
        const Workspace w;
        // The blades are round only once their own node has scaled them.
        Model source = helicopter("rotor_main", Affine(scale.cwiseInverse().asDiagonal() * tilted_hub()));
        source.nodes[node_named(source, "rotor_main")].rest.scale = scale;
        source.nodes[node_named(source, "body")].rest.scale = {1, 3, -1};
        const Path input = w.put("heli.glb", source);
        EXPECT_THAT(pivot({input, input, true, {}, true}).warnings, IsEmpty());
        expect_same_picture(source, read_glb(input));
    }
}

TEST(Pivot, ASecondRunChangesNothing) {
    for (const int blades : {2, 3, 5}) {
        const Workspace w;
        Model source = helicopter("rotor_main", tilted_hub());
        source.meshes[1].primitives = {{}};
        join_positions(source.meshes[1].primitives[0], rotor({.blades = blades, .inequality = 0.03, .noise_m = 0.004}),
                       tilted_hub());
        pivot({w.put("heli.glb", source), w.root / "once.glb", true});
        pivot({w.root / "once.glb", w.root / "twice.glb", true});
        EXPECT_EQ(bytes_in(w.root / "once.glb"), bytes_in(w.root / "twice.glb")) << blades;
    }
}

TEST(Pivot, BuildReportsAnOffHubRotorAndVerifyFailsItUntilItIsFitted) {
    const Workspace w;
    const Path input = w.put("heli.glb", helicopter("rotor_main", Affine(Eigen::Translation3d(0.1, 2, 0))));
    const BuildReport built = w.build();
    EXPECT_THAT(built.errors, IsEmpty());
    ASSERT_THAT(built.warnings, ElementsAre(testing::Field(&Problem::rule, "off-hub")));
    const VerifyReport report = w.verify(false);
    ASSERT_THAT(failed_rules(report), ElementsAre("off-hub"));
    EXPECT_THAT(to_text(report.files.front().failures.front()),
                testing::AllOf(HasSubstr("rotor_main turns 10% of its radius"), HasSubstr("--fit")));

    pivot({.source = input, .output = input, .fit = true, .overwrite = true});
    EXPECT_THAT(w.build().warnings, IsEmpty());
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
}

TEST(Pivot, APivotAnywhereAlongItsShaftPasses) {
    const Workspace w;
    w.put("heli.glb", helicopter("rotor_main", Affine(Eigen::Translation3d(0, 2, 0))));
    w.build();
    EXPECT_THAT(failed_rules(w.verify(false)), IsEmpty());
    const Json fit = Json::parse(inspect(w.src).assets.at(0).json)["fits"].at(0);
    EXPECT_NEAR(fit["alongShaft"].get<double>(), 2, 0.01);
    EXPECT_EQ(fit["folds"], 3);
}

TEST(Pivot, SpinDeclaresAPartThatItsNameDoesNot) {
    const Workspace w;
    const Path input = w.put("heli.glb", helicopter("Propellers_Cube", tilted_hub()));
    const PivotReport undeclared = pivot({input, w.root / "same.glb", true});
    EXPECT_THAT(undeclared.warnings, ElementsAre(testing::Field(&Problem::remedy, "add --spin Propellers_Cube")));
    EXPECT_EQ(bytes_in(input), bytes_in(w.root / "same.glb"));

    pivot({input, w.root / "fitted.glb", true, {"Propellers_Cube"}});
    const Json part = Json::parse(inspect(w.root / "fitted.glb").assets.at(0).json)["parts"].at(0);
    EXPECT_EQ(part["axis"], Json({0, 1, 0})) << "the shaft is nearest to Y, though a propeller's axis is Z";
    EXPECT_NEAR(part["origin"][1].get<double>(), 2, 0.003);
    EXPECT_THROW(pivot({input, w.root / "none.glb", true, {"Nothing"}}), Error);
    EXPECT_FALSE(std::filesystem::exists(w.root / "none.glb"));
}

TEST(Pivot, AMorphTrackFollowsItsMesh) {
    const Workspace w;
    Model source = catapult();
    Primitive& arm = source.meshes[1].primitives[0];
    arm.morphs.push_back({arm.positions()});
    source.clips.push_back({"Flex", {track(node_named(source, "arm_throw"), Channel::weights, {0, 1}, {0, 1})}});
    pivot({w.put("catapult.glb", source), w.root / "bare.glb"});
    const Model emptied = read_glb(w.root / "bare.glb");
    EXPECT_EQ(emptied.clips.at(0).tracks.at(0).node, node_named(emptied, "geo_arm_throw"));
}

TEST(Pivot, RefusesToOverwriteItsSourceOrToBreakAClip) {
    const Workspace w;
    Model source = helicopter("rotor_main", tilted_hub());
    source.clips.push_back({"Blink", {turning(node_named(source, "tip_light"), Vec3::UnitX(), {0, 90})}});
    const Path input = w.put("heli.glb", source);
    const std::string before = bytes_in(input);
    EXPECT_THAT([&] { pivot({input, input}); }, testing::ThrowsMessage<Error>(HasSubstr("--overwrite")));
    EXPECT_THAT([&] { pivot({input, w.root / "fitted.glb", true}); },
                testing::ThrowsMessage<Error>(HasSubstr("tip_light")));
    EXPECT_EQ(bytes_in(input), before);
}

}  // namespace
}  // namespace shipshape::test
