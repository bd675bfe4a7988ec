#include "model/motion.h"

#include <random>

#include <gmock/gmock.h>

#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::vector<double> value_at(const Track& keys, double time_s) {
    std::vector<double> value(keys.keys.width);
    sample(keys, time_s, value);
    return value;
}

TEST(Sampling, LinearAndStepKeysHoldBeyondTheirEnds) {
    Track keys = track(0, Channel::weights, {1, 3, 4}, {10, 20, 0});
    for (const auto& [time_s, value] : {std::pair{0.0, 10}, {2.0, 15}, {3.0, 20}, {3.75, 5}, {9.0, 0}}) {
        EXPECT_THAT(value_at(keys, time_s), ElementsAre(value));
    }
    keys.interpolation = Interpolation::step;
    EXPECT_THAT(value_at(keys, 2.99), ElementsAre(10));
    EXPECT_THAT(value_at(keys, 3), ElementsAre(20));
}

TEST(Sampling, CubicKeysReproduceACubic) {
    // t³ and its slope at t = 1 and t = 3. The outer tangents are never read.
    const Track cube{0, Channel::weights, Interpolation::cubic, {1, 3}, {1, {99, 1, 3, 27, 27, 99}}};
    for (const double t : {1.0, 1.3, 2.0, 2.9, 3.0})
        EXPECT_THAT(value_at(cube, t), ElementsAre(DoubleNear(t * t * t, 1e-12)));
}

TEST(Sampling, RotationsGoTheShortWayAtAnEvenSpeed) {
    for (const double end_deg : {160, 160 + 360}) {
        const std::vector<double> value = value_at(turning(0, Vec3::UnitZ(), {0, end_deg}), 0.25);
        EXPECT_NEAR(value[2] / value[3], std::tan(radians(40) / 2), 1e-6);
    }
}

TEST(Posing, AVertexIsMorphedAndThenBlendedBetweenItsJoints) {
    Model model = worm();
    Primitive& tube = model.meshes[0].primitives[0];
    Primitive offsets = tube;
    paint_vertices(offsets, "POSITION", [](const Vec3& /*at*/) { return std::vector{0.0, 0.0, 0.6}; });
    tube.morphs = {{offsets.positions()}};
    model.meshes[0].weights = {0.5};
    model.clips = {{"Bow", {turning(1, Vec3::UnitX(), {90})}}};
    const std::vector<Vec3> points = drawn(model, stance_in(model, 0, 0)).points;
    // The first vertex of the lowest, middle and highest rings, which the morph puts at Z = 0.5.
    EXPECT_LT((points[0] - Vec3(0, 0, 0.5)).norm(), 1e-6);
    EXPECT_LT((points[12 * 17] - Vec3(0, 0.75, 0.25)).norm(), 1e-6);
    EXPECT_LT((points[24 * 17] - Vec3(0, 0.5, 1)).norm(), 1e-6);
}

Vec3 random_vector(std::mt19937& random) {
    const auto next = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    return {next(), next(), next()};
}

Trs random_trs(std::mt19937& random) {
    return {random_vector(random), Quat(Eigen::AngleAxisd(random() % 7, random_vector(random).normalized())),
            3 * random_vector(random)};
}

TEST(Posing, AMatrixWithoutShearSplitsIntoItsOwnParts) {
    std::mt19937 random(1);
    for (int i = 0; i < 100; ++i) {
        Trs trs = random_trs(random);
        for (int axis = 0; axis < 3; ++axis) trs.scale[axis] *= (i >> axis) % 2;
        EXPECT_TRUE(to_matrix(to_trs(to_matrix(trs))).isApprox(to_matrix(trs), 1e-9)) << trs.scale.transpose();
    }
}

TEST(Drift, TheBoundIsNeverUnderTheFurthestThatAVertexMoves) {
    Model model = worm();
    Primitive blade = box({0.3, 0, 0}, {1, 0.1, 0.2});
    blade.morphs = {{blade.positions()}};
    const int sword = add_mesh(model, "sword", blade, node_named(model, "RightHand"));
    set_attribute(model.nodes[sword].instances, "SCALE", 3, {1, 1, 1, -2, 1, 3});
    const NodeInfluence influence = find_node_influence(model, 0);
    std::mt19937 random(2);
    for (int trial = 0; trial < 40; ++trial) {
        Pose first = rest_pose(model);
        for (Trs& local : first.local) local = random_trs(random);
        Pose second = first;
        first.weights[sword] = {static_cast<float>(random() % 3) / 2};
        if (trial % 2 == 0) second.local[random() % 5] = random_trs(random);
        const WorldPose a = resolve(model, first);
        const WorldPose b = resolve(model, second);
        const Surface before = drawn(model, a);
        const Surface after = drawn(model, b);
        double furthest_m = 0;
        for (std::size_t v = 0; v < before.points.size(); ++v)
            furthest_m = std::max(furthest_m, (before.points[v] - after.points[v]).norm());
        EXPECT_GE(drift_m(model, a, b), furthest_m - 1e-9) << trial;
        EXPECT_GE(drift_bound_m(influence, a, b), furthest_m - 1e-9) << trial;
    }
}

}  // namespace
}  // namespace shipshape::test
