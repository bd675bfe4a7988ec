#include <gmock/gmock.h>

#include "geometry/bvh.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::HasSubstr;

constexpr int hips = 0;
constexpr int spine = 1;
constexpr int hand = 2;

TEST(AwkwardSkins, ARigInCentimetresIsMeasuredAsItIsShown) {
    Model model = worm();
    model.clips.pop_back();
    const int armature = add_empty(model, "Armature");
    model.nodes[armature].rest.scale *= 0.01;
    model.nodes[armature].children = {hips};
    model.nodes[hips].parent = armature;
    std::erase(model.scenes[0].roots, hips);
    for (const int bone : {hips, spine, hand}) {
        model.nodes[bone].rest.translation *= 100;
        model.skins[0].inverse_binds[bone].prescale(100);
    }
    // A skinned mesh ignores its own node's transform.
    model.nodes[node_named(model, "body")].rest.scale *= 0.01;
    const Shipped shipped(model);
    const Json sidecar = shipped.workspace.sidecar("unit");
    EXPECT_NEAR(sidecar["bounds"]["max"][1].get<double>(), 2, 1e-5);
    EXPECT_NEAR(sidecar["sockets"]["hand_r"]["origin"][1].get<double>(), 2, 1e-5);
    EXPECT_LT(sampled_distance(drawn(shipped.lods[0]), drawn(worm())), 4e-4);
}

TEST(AwkwardSkins, ThinLayersOnOneSkeletonDoNotCross) {
    Model model = worm();
    const auto layer = [](int columns, int rows, double radius_m) {
        Primitive tube = sheet(columns, rows, [&](double u, double v) {
            const double angle = radians(360 * (u == 1 ? 0 : u));
            return Vec3(radius_m * std::sin(angle), 2 * v, radius_m * std::cos(angle));
        });
        paint_vertices(tube, "JOINTS_0", [](const Vec3& /*at*/) { return std::vector<double>{0, 1, 0, 0}; });
        paint_vertices(tube, "WEIGHTS_0",
                       [](const Vec3& at) { return std::vector{1 - at.y() / 2, at.y() / 2, 0.0, 0.0}; });
        find(tube.attributes, "JOINTS_0")->storage = Storage::uint8;
        return tube;
    };
    model.clips.pop_back();
    model.meshes[0].primitives = {layer(32, 10, 0.3)};
    const int body = node_named(model, "body");
    const int input = add_mesh(model, "coat", layer(28, 12, 0.31));
    model.nodes[input].skin = 0;
    const Shipped shipped(model);
    EXPECT_LT(drawn_triangles(shipped.lods[3]), drawn_triangles(model) / 2);
    for (const Model& lod : shipped.lods) {
        EXPECT_EQ(lod.skins.size(), 1);
        const Surface inner = drawn(lod, body);
        const Surface outer = drawn(lod, input);
        const Bvh to_inner(inner);
        const Bvh to_outer(outer);
        int instance = 0;
        for (int i = 0; i < 2000; ++i) {
            const Vec3 from(0, 0.1 + 1.8 * i / 2000, 0);
            const Vec3 out(std::sin(2.4 * i), 0, std::cos(2.4 * i));
            instance +=
                to_inner.crossings(from, out, 1).at(0).distance > to_outer.crossings(from, out, 1).at(0).distance;
        }
        EXPECT_EQ(instance, 0) << drawn_triangles(lod) << " triangles";
    }
}

TEST(AwkwardSkins, StoredWeightsSumToExactlyOneEvenWithSixInfluences) {
    Model model = worm();
    for (int i = 0; i < 3; ++i) {
        model.skins[0].joints.push_back(add_empty(model, "Extra", hips));
        model.skins[0].inverse_binds.push_back(Affine::Identity());
    }
    Primitive& tube = model.meshes[0].primitives[0];
    paint_vertices(tube, "JOINTS_0", [](const Vec3& /*at*/) { return std::vector<double>{0, 1, 2, 3}; });
    paint_vertices(tube, "JOINTS_1", [](const Vec3& /*at*/) { return std::vector<double>{4, 5, 0, 0}; });
    paint_vertices(tube, "WEIGHTS_0", [](const Vec3& at) { return std::vector{0.3, at.y() / 7, 0.11, 0.13}; });
    paint_vertices(tube, "WEIGHTS_1", [](const Vec3& at) { return std::vector{0.17, 0.25 + at.x(), 0.0, 0.0}; });
    for (const char* name : {"JOINTS_0", "JOINTS_1"}) find(tube.attributes, name)->storage = Storage::uint8;
    const Shipped shipped(model);
    EXPECT_THAT(shipped.warnings("mended"), HasSubstr("skin weights"));
    EXPECT_THAT(shipped.warnings("many-influences"), HasSubstr("body"));
    const Json document = shipped.document();
    const int weights = document["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"];
    ASSERT_EQ(document["accessors"][weights]["componentType"], 5123);
    for (const Model& lod : shipped.lods) {
        const Primitive& primitive = lod.meshes[0].primitives[0];
        const std::vector<InfluenceSet> sets = influence_sets(primitive);
        ASSERT_EQ(sets.size(), 2);
        for (std::size_t v = 0; v < primitive.vertex_count(); ++v) {
            long sum = 0;
            for (std::size_t i = 0; i < 8; ++i) sum += std::lround(sets[i / 4].weights->at(v)[i % 4] * 65535.0);
            ASSERT_EQ(sum, 65535);
        }
    }
}

TEST(AwkwardSkins, EveryTierStaysWithinItsBoundThroughABend) {
    const Model model = worm();
    const Shipped shipped(model);
    for (std::size_t tier = 0; tier < 4; ++tier) {
        const Model& lod = shipped.lods[tier];
        EXPECT_LT(sampled_distance(drawn(model, stance_in(model, 1, 0.47)), drawn(lod, stance_in(lod, 1, 0.47))),
                  (tier_bounds.at(tier) + 0.001) * model_size_m(model));
    }
}

/// A bar from the origin to X = 1, driven by one clip.
Model hand_of_a_clock(Track moving) {
    Model model = model_of(box({0.5, 0, 0}, {1, 0.01, 0.01}));
    model.clips.push_back({"Tick", {std::move(moving)}});
    return model;
}

void expect_tip_follows(const Track& moving, const std::function<Vec3(double time_s)>& tip, double limit_m = 1e-3) {
    for (const Target target : {Target::web, Target::plain}) {
        const Model lod = Shipped(hand_of_a_clock(moving), target).lods[0];
        EXPECT_EQ(duration_s(lod.clips.at(0)), moving.times_s.back());
        for (int step = 0; step < 100; ++step) {
            const double time_s = (step + 0.3) / 100;
            ASSERT_LT((stance_in(lod, 0, time_s).world[0] * Vec3::UnitX() - tip(time_s)).norm(), limit_m) << time_s;
        }
    }
}

Vec3 on_dial(double angle_deg) {
    return {std::cos(radians(angle_deg)), std::sin(radians(angle_deg)), 0};
}

TEST(AwkwardClips, AWholeTurnInThreeKeysGoesAllTheWayRound) {
    const Track turn = track(0, Channel::rotation, {0, 0.5, 1}, {0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, -1});
    expect_tip_follows(turn, [](double t) { return on_dial(360 * t); });
}

TEST(AwkwardClips, AWholeTurnInManyKeysWithFlippingSignsGoesAllTheWayRound) {
    std::vector<double> angles_deg;
    for (int key = 0; key <= 240; ++key) angles_deg.push_back(1.5 * key + (key % 3 == 1 ? 360 : 0));
    expect_tip_follows(turning(0, Vec3::UnitZ(), angles_deg), [](double t) { return on_dial(360 * t); });
}

TEST(AwkwardClips, StepKeysStillJump) {
    Track steps = turning(0, Vec3::UnitZ(), {0, 30, 60, 90, 120});
    steps.interpolation = Interpolation::step;
    expect_tip_follows(steps, [](double t) { return on_dial(30 * std::floor(4 * t)); });
}

TEST(AwkwardClips, ACubicArcBetweenEqualKeysIsNotTakenForAHeldPose) {
    const Track arc{0,
                    Channel::translation,
                    Interpolation::cubic,
                    {0, 1},
                    {3, {0, 0, 0, 0, 0, 0, 0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 0, 0}}};
    expect_tip_follows(arc, [](double t) { return Vec3(1, 4 * t * (1 - t), 0); });
}

TEST(AwkwardClips, MotionFarUnderTheBoundIsNotDropped) {
    expect_tip_follows(
        track(0, Channel::translation, {0, 0.5, 1}, {0, 0, 0, 0, 1e-4, 0, 0, 0, 0}),
        [](double t) { return Vec3(1, 2e-4 * std::min(t, 1 - t), 0); }, 1.5e-5);
    expect_tip_follows(
        turning(0, Vec3::UnitZ(), {0, 0.01, 0}), [](double t) { return on_dial(0.02 * std::min(t, 1 - t)); }, 3e-5);
}

TEST(AwkwardClips, HeldPosesAndSingleKeysKeepTheirPoseAndDuration) {
    expect_tip_follows(turning(0, Vec3::UnitZ(), {25, 25, 25}, 3), [](double /*t*/) { return on_dial(25); });
    expect_tip_follows(turning(0, Vec3::UnitZ(), {0, 0}, 3), [](double /*t*/) { return on_dial(0); });
    expect_tip_follows(turning(0, Vec3::UnitZ(), {25}), [](double /*t*/) { return on_dial(25); });
    expect_tip_follows(track(0, Channel::translation, {2}, {0, 1, 0}), [](double /*t*/) { return Vec3(1, 1, 0); });
}

TEST(AwkwardClips, ARepeatedKeyTimeStaysAJumpAndIsFixedWithAWarning) {
    const Track jump = track(0, Channel::translation, {0, 0.5, 0.5, 1}, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0});
    expect_tip_follows(jump, [](double t) { return Vec3(1, t < 0.5 ? 0 : 1, 0); });
    const Shipped shipped(hand_of_a_clock(jump));
    EXPECT_THAT(shipped.warnings("mended"), HasSubstr("key times"));
    const std::vector<float>& times_s = shipped.lods[0].clips[0].tracks[0].times_s;
    EXPECT_EQ(std::ranges::adjacent_find(times_s), times_s.end());
}

TEST(AwkwardClips, SwitchingClipsLeaksNoPose) {
    Model model = worm();
    model.clips[0].tracks.push_back(track(hips, Channel::translation, {0, 2}, {0, 0, 0, 0, 0, 0}));
    const Model lod = Shipped(model).lods[0];
    Pose pose = rest_pose(lod);
    play(lod.clips[1], 1, pose);
    ASSERT_NEAR(pose.local[hips].translation.z(), 1, 1e-3);
    play(lod.clips[0], 0, pose);
    EXPECT_EQ(pose.local[hips].translation.norm(), 0);
}

TEST(AwkwardClips, DozensOfClipsOfConstantTracksLeaveLittleJson) {
    Model model = worm();
    model.clips.clear();
    for (int i = 0; i < 20; ++i) add_empty(model, "Finger", hand);
    for (int i = 0; i < 40; ++i) {
        Clip clip{"Clip" + std::to_string(i), {turning(spine, Vec3::UnitX(), {0, 1.0 + i, 0})}};
        for (int node = 4; node < 24; ++node) {
            clip.tracks.push_back(track(node, Channel::scale, {0, 1}, {1, 1, 1, 1, 1, 1}));
            clip.tracks.push_back(turning(node, Vec3::UnitX(), {node == 4 ? 10.0 : 0, node == 4 ? 10.0 : 0}));
        }
        model.clips.push_back(clip);
    }
    const Shipped shipped(model);
    const Path file = shipped.workspace.out / shipped.workspace.manifest().assets.at("unit").animations;
    EXPECT_LT(document_of(read_file(file)).dump().size(), 40 * 450);
    const Mat3 finger = stance_in(shipped.lods[0], 39, 0).world[4].linear();
    EXPECT_NEAR(angle_deg(finger.col(1), Vec3::UnitY()), 10, 0.2);
}

}  // namespace
}  // namespace shipshape::test
