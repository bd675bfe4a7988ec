#include "shipshape/rig.h"

#include <random>

#include <gmock/gmock.h>

#include "contract/gait.h"
#include "model/check.h"
#include "shipshape/merge.h"
#include "support/figures.h"
#include "support/program.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::HasSubstr;

/// A person 1.8 m tall by default, of open tubes and balls that cross one another.
struct Physique {
    double arm_droop_deg = 0;
    double girth = 1;
    double head_radius_m = 0.11;
    double shoulder_x = 0.19;

    [[nodiscard]] Vec3 on_arm(double share, double side = 1) const {
        const double angle = radians(arm_droop_deg);
        return {side * (shoulder_x + (0.72 * share * std::cos(angle))), 1.44 - (0.72 * share * std::sin(angle)), 0};
    }
    [[nodiscard]] std::map<std::string, Vec3> joints() const {
        std::map<std::string, Vec3> all;
        for (const auto& [side, x] : {std::pair<std::string, double>{"Left", 1}, {"Right", -1}}) {
            all.insert({{side + "Arm", on_arm(0, x)},
                        {side + "ForeArm", on_arm(0.4, x)},
                        {side + "Hand", on_arm(0.74, x)},
                        {side + "UpLeg", {0.11 * x, 0.92, 0}},
                        {side + "Leg", {0.125 * x, 0.5, 0}},
                        {side + "Foot", {0.14 * x, 0.09, 0}}});
        }
        return all;
    }
};

Primitive tube(const Vec3& from, const Vec3& to, double radius_m) {
    const Vec3 axis = (to - from).normalized();
    return sheet(10, 12, [&](double u, double v) {
        const double angle = u == 1 ? 0 : radians(360 * u);
        return Vec3(from + v * (to - from) + Eigen::AngleAxisd(angle, axis) * (radius_m * axis.unitOrthogonal()));
    });
}

/// With the attributes of a tube.
Primitive block(const Vec3& center, const Vec3& size_m) {
    Primitive cube = box(center, size_m);
    paint_vertices(cube, "TEXCOORD_0", [](const Vec3& /*at*/) { return std::vector{0.0, 0.0}; });
    return cube;
}

Primitive flesh(const Physique& body) {
    Primitive all = tube({0, 0.93, 0}, {0, 1.38, 0}, 0.15 * body.girth);
    join(all, ball({0, 1.36, 0}, 0.15 * body.girth, 6));
    join(all, ball({0, 0.98, 0}, 0.15 * body.girth, 6));
    join(all, tube({0, 1.4, 0}, {0, 1.65, 0}, 0.05));
    join(all, ball({0, 1.58 + body.head_radius_m, 0}, body.head_radius_m, 6));
    for (const double x : {1, -1}) {
        join(all, tube({0, 1.44, 0}, body.on_arm(0, x), 0.055));
        join(all, ball(body.on_arm(0, x), 0.06, 4));
        join(all, tube(body.on_arm(0, x), body.on_arm(0.95, x), 0.045 * body.girth));
        join(all, ball(body.on_arm(0.94, x), 0.045 * body.girth, 4));
        join(all, tube({0.105 * x, 0.98, 0}, {0.14 * x, 0.04, 0}, 0.068 * body.girth));
        join(all, block({0.14 * x, 0.035, 0.06}, {0.12, 0.07, 0.27}));
    }
    return all;
}

struct Rigged {
    explicit Rigged(const Model& statue, RigOptions options = {}) {
        options.source = space.put("statue.glb", statue);
        options.output = space.root / "rigged.glb";
        report = rig(options);
        model = read_glb(options.output);
        check(model);
    }

    [[nodiscard]] Vec3 joint(const std::string& name) const {
        return rest_world_pose(model).world[node_named(model, "mixamorig:" + name)].translation();
    }

    /// For each vertex of a node, its weights by the names of their bones.
    [[nodiscard]] std::vector<std::map<std::string, float>> weights(const std::string& name) const {
        const Node& node = model.nodes[node_named(model, name)];
        const auto [joints, shares] = influence_sets(model.meshes[node.mesh].primitives[0]).front();
        std::vector<std::map<std::string, float>> all(joints->count());
        for (std::size_t i = 0; i < joints->values.size(); ++i) {
            const int bone = model.skins[node.skin].joints[static_cast<int>(joints->values[i])];
            if (shares->values[i] > 0) all[i / 4][model.nodes[bone].name.substr(10)] = shares->values[i];
        }
        return all;
    }

    Workspace space;
    RigReport report;
    Model model;
};

std::string refusal_of(const Model& model, const RigOptions& options = {}) {
    try {
        return "rigged, with " + std::to_string(Rigged(model, options).report.joints.size()) + " joints";
    } catch (const Error& error) {
        return error.what();
    }
}

TEST(Rig, FindsTheJointsOfAnyBuildSizeAndFacingAndMovesNoVertex) {
    std::mt19937 random(25);
    const auto between = [&](double low, double high) { return std::lerp(low, high, random() % 1000 / 1000.0); };
    for (int i = 0; i < 5; ++i) {
        const Physique body{15.0 * i, between(0.85, 1.15), between(0.1, 0.25)};
        const Trs stance{{between(-5, 5), between(-5, 5), 0},
                         Quat(Eigen::AngleAxisd(radians(i == 0 ? 180 : between(0, 360)), Vec3::UnitY())),
                         Vec3::Constant(std::pow(10.0, between(-2, 2)))};
        Model statue = model_of(flesh(body));
        statue.nodes[0].rest = stance;
        const Rigged rigged(statue);
        const double height_m = rest_bounds(statue).sizes().y();
        for (const auto& [name, place] : body.joints())
            EXPECT_LT((rigged.joint(name) - to_matrix(stance) * place).norm(), 0.04 * height_m) << i << name;
        const std::vector<Vec3> before = drawn(statue).points;
        const std::vector<Vec3> after = drawn(rigged.model).points;
        ASSERT_EQ(after.size(), before.size());
        for (std::size_t v = 0; v < before.size(); v += 7) ASSERT_LT((after[v] - before[v]).norm(), 2e-4 * height_m);
    }
}

TEST(Rig, GivesVerticesAtOnePlaceEqualWeightsAndKeepsAHandFromTheHipBesideIt) {
    const Primitive split = unindexed(flesh({.arm_droop_deg = 83, .shoulder_x = 0.215}));
    Model statue = model_of(split);
    add_mesh(statue, "skirt", sheet(16, 12, [](double u, double v) {
                 const double radius_m = 0.15 + (0.11 * v * v);
                 const double angle = u == 1 ? 0 : radians(360 * u);
                 return Vec3(radius_m * std::cos(angle), 1.1 - (0.34 * v), radius_m * std::sin(angle));
             }));
    const Rigged rigged(statue);
    const auto weights = rigged.weights("thing");
    std::map<std::vector<float>, std::map<std::string, float>> by_place;
    for (std::size_t v = 0; v < weights.size(); ++v) {
        const auto place = split.positions().at(v);
        ASSERT_EQ(by_place.try_emplace({place.begin(), place.end()}, weights[v]).first->second, weights[v]);
    }
    for (const auto& own : rigged.weights("skirt")) {
        for (const auto& [bone, weight] : own) ASSERT_FALSE(bone.ends_with("Hand") || bone.ends_with("Arm")) << bone;
    }
}

TEST(Rig, GivesWhatIsWornOrHeldToOneBone) {
    const Physique body;
    Model statue = model_of(flesh(body));
    add_mesh(statue, "sword", box(body.on_arm(0.9, -1) + Vec3(0, 0, 0.4), {0.02, 0.06, 1}));
    add_mesh(statue, "elbow pad", ball(body.on_arm(0.39), 0.07, 5));
    add_mesh(statue, "belt", box({0, 0.84, 0}, {0.37, 0.03, 0.2}));
    add_mesh(statue, "tail", tube({0, 0.95, -0.1}, {0, 0.15, -0.6}, 0.04));
    add_mesh(statue, "horn", tube({0.05, 1.72, 0}, {0.35, 2, 0}, 0.025));
    add_empty(statue, "muzzle", -1, body.on_arm(0.9, -1) + Vec3(0, 0, 0.9));
    const Rigged rigged(statue);
    using Weights = std::map<std::string, float>;
    EXPECT_THAT(rigged.weights("sword"), testing::Each(Weights{{"RightHand", 1}}));
    EXPECT_THAT(rigged.weights("belt"), testing::Each(Weights{{"Hips", 1}}));
    EXPECT_THAT(rigged.weights("horn"), testing::Each(Weights{{"Head", 1}}));
    EXPECT_THAT(rigged.weights("elbow pad"), testing::Each(rigged.weights("elbow pad").front()));
    EXPECT_GT(rigged.weights("tail").back().at("Hips"), 0.9);
    EXPECT_LT((rigged.joint("RightHand") - body.joints().at("RightHand")).norm(), 0.06);
    EXPECT_EQ(rigged.model.nodes[node_named(rigged.model, "muzzle")].parent,
              node_named(rigged.model, "mixamorig:RightHand"));
}

TEST(Rig, RefusesWhatIsNoFreeFigureAndSaysWhy) {
    Primitive beast = tube({0, 0.7, -0.6}, {0, 0.7, 0.6}, 0.22);
    join(beast, ball({0, 0.95, 0.75}, 0.18));
    for (const double x : {0.15, -0.15}) {
        for (const double z : {0.5, -0.5}) join(beast, tube({x, 0, z}, {x, 0.7, z}, 0.06));
    }
    Primitive cross = box({0, 1, 0}, {0.12, 2, 0.12});
    join(cross, box({0, 1.5, 0}, {1.4, 0.12, 0.12}));
    EXPECT_THAT(refusal_of(model_of(beast)), HasSubstr("quadruped"));
    EXPECT_THAT(refusal_of(model_of(cross)), HasSubstr("no two legs"));
    EXPECT_THAT(refusal_of(model_of(flesh({.arm_droop_deg = 92, .shoulder_x = 0.165}))), HasSubstr("fused"));
    Primitive barrel = flesh({.arm_droop_deg = 83, .shoulder_x = 0.215});
    join(barrel, tube({0, 1.1, 0}, {0, 0.76, 0}, 0.235));
    EXPECT_THAT(refusal_of(model_of(barrel)), HasSubstr("fused"));
    EXPECT_THAT(refusal_of(figure()), HasSubstr("has a skeleton already"));
    EXPECT_THAT(refusal_of(model_of(cross), {.marks = {{"Nose", {}}}}), HasSubstr("no joint is called \"Nose\""));
    EXPECT_THAT(refusal_of(model_of(cross), {.marks = {{"Head", {9, 9, 9}}}}), HasSubstr("not on the figure"));
}

TEST(Rig, MarksPinJointsAndOverruleARefusal) {
    const Rigged rigged(
        model_of(flesh({.arm_droop_deg = 92, .shoulder_x = 0.165})),
        {.marks = {{"LeftArm", {0.17, 1.44, 0}}, {"wrist.L", {0.15, 0.9, 0}}, {"RightKnee", {-0.12, 0.4, 0.02}}}});
    EXPECT_LT((rigged.joint("LeftHand") - Vec3(0.15, 0.9, 0)).norm(), 1e-5);
    EXPECT_LT((rigged.joint("RightLeg") - Vec3(-0.12, 0.4, 0.02)).norm(), 1e-5);
    EXPECT_LT((rigged.joint("RightHand") - Vec3(-0.15, 0.9, 0)).norm(), 0.02);
    for (const RiggedJoint& joint : rigged.report.joints)
        EXPECT_EQ(joint.confidence == 1,
                  joint.name == "LeftArm" || joint.name == "LeftHand" || joint.name == "RightLeg");
}

TEST(Rig, SaysThatLegsUnderARobeAreGuessed) {
    Model statue = model_of(flesh({}));
    add_mesh(statue, "robe", box({0, 0.55, 0}, {0.5, 0.95, 0.3}));
    const Rigged rigged(statue);
    ASSERT_EQ(rigged.report.warnings.size(), 1);
    EXPECT_THAT(rigged.report.warnings[0].message, HasSubstr("its legs are hidden"));
    EXPECT_THAT(rigged.report.warnings[0].message, HasSubstr("LeftLeg"));
}

TEST(Rig, PlaceholdersWalkWithoutSlidingAndEndDeadOnTheGround) {
    const Rigged rigged(model_of(flesh({.arm_droop_deg = 40})), {.clips = true});
    ASSERT_THAT(rigged.report.clips, testing::ElementsAre("Idle", "Walk", "Run", "Attack", "Death"));
    const Model& model = rigged.model;
    for (const std::size_t gait : {1, 2}) {
        const double cycle_s = duration_s(model.clips[gait]);
        const auto toes = [&](double phase) {
            return Vec3(stance_in(model, gait, phase * cycle_s)
                            .world[node_named(model, "mixamorig:LeftToeBase")]
                            .translation());
        };
        const double speed = *recorded_speed(model.clips[gait]);
        EXPECT_LT(((toes(0.28) - toes(0.13)) / (0.15 * cycle_s) + Vec3(0, 0, speed)).norm(), 0.05 * speed);
        EXPECT_LT((toes(1) - toes(0)).norm(), 1e-5);
    }
    Box corpse;
    for (const Vec3& point : drawn(model, stance_in(model, 4, 9)).points) corpse.extend(point);
    EXPECT_NEAR(corpse.min().y(), 0, 0.05);
    EXPECT_LT(corpse.max().y(), 0.45);
}

TEST(Rig, ASavedRigIsRepeatedByBuildOnAnyNumberOfThreads) {
    const Workspace space;
    space.put("ogre.glb", model_of(flesh({})));
    space.put("shipshape.json", R"({"tiers": [1024], "effort": "fast", "rig": {"marks": {"Head": [0, 1.6, 0]}}})");
    ASSERT_EQ(run(space, {"rig", "src/ogre.glb", "--mark", "LeftElbow@0.5,1.44,0", "--save", "-o", "a.glb", "-j", "1"})
                  .status,
              0);
    ASSERT_EQ(run(space, {"rig", "src/ogre.glb", "-o", "b.glb", "-j", "4"}).status, 0);
    EXPECT_TRUE(std::ranges::equal(read_file(space.root / "a.glb").view(), read_file(space.root / "b.glb").view()));
    space.build();
    EXPECT_THAT(failed_rules(space.verify()), testing::IsEmpty());
    const Model lod = space.lod("ogre");
    for (const auto& [name, place] :
         {std::pair{"mixamorig:LeftForeArm", Vec3(0.5, 1.44, 0)}, {"mixamorig:Head", {0, 1.6, 0}}})
        EXPECT_LT((rest_world_pose(lod).world[node_named(lod, name)].translation() - place).norm(), 1e-4);
    EXPECT_EQ(space.animations("ogre").clips.size(), 5);
}

TEST(Rig, MergeMakesAUnitOfAStatueThatStandsAskewAndAnotherRigsClips) {
    const Workspace space;
    Model statue = model_of(flesh({}));
    statue.nodes[0].rest.rotation = Eigen::AngleAxisd(radians(30), Vec3::UnitY());
    Model walker = figure();
    walker.clips.push_back(stride(walker, "Walk", 0.8, true));
    space.put("library/walk.glb", walker);
    merge({.source = space.put("statue.glb", statue),
           .output = space.out,
           .placement = {.faces = Facing::by_skeleton},
           .more_sources = {space.src / "library"}});
    const Model clips = read_glb(space.out / "animations.glb");
    const Vec3 travel = travel_m(clips, clips.clips.at(0));
    EXPECT_LT(angle_deg(travel, Vec3::UnitZ()), 2);
    EXPECT_NEAR(travel.norm(), 0.8 * 0.83 / 0.9, 0.06);
    const Box bounds = rest_bounds(read_glb(space.out / "character.glb"));
    EXPECT_LT(bounds.sizes().z(), 0.4);
}

}  // namespace
}  // namespace shipshape::test
