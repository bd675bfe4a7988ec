#include "geometry/shaft.h"

#include <random>

#include <gtest/gtest.h>

#include "support/models.h"
#include "support/rotors.h"

namespace shipshape::test {
namespace {

Surface placed(const Primitive& primitive, const Affine& frame) {
    Surface surface;
    append_mesh(surface, {"", {primitive}}, {}, {}, frame);
    return surface;
}

/// Anywhere, turned any way, and from a centimetre to a hundred metres in radius.
Affine random_frame(std::uint32_t seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    Trs trs;
    for (double& value : trs.rotation.coeffs()) value = normal(random);
    trs.scale *= std::pow(10, std::uniform_real_distribution<double>(-2, 2)(random));
    for (double& value : trs.translation) value = 5 * trs.scale.x() * normal(random);
    return to_matrix(trs);
}

/// Fits a thing that spins about its own Y, with a hint 20° off that, and expects the true line.
Shaft expect_true_shaft(const Primitive& primitive, std::uint32_t seed, double share, double limit_deg) {
    const Affine frame = random_frame(seed);
    const std::optional<Shaft> shaft = fit_shaft(placed(primitive, frame), frame.linear() * Vec3(0.2, 0.94, 0.28));
    EXPECT_TRUE(shaft.has_value());
    if (!shaft) return {};
    const Vec3 axis = frame.linear().col(1);
    EXPECT_LT((frame.translation() - shaft->hub).cross(shaft->direction).norm() / axis.norm(), share);
    EXPECT_LT(std::min(angle_deg(axis, shaft->direction), angle_deg(-axis, shaft->direction)), limit_deg);
    EXPECT_NEAR(shaft->radius_m / axis.norm(), 1, 0.05);
    return *shaft;
}

class Blades : public testing::TestWithParam<int> {};

TEST_P(Blades, AreFittedAtAnyPitch) {
    for (const int pitch_deg : {0, 20, 35, 55}) {
        SCOPED_TRACE(pitch_deg);
        const Shaft shaft = expect_true_shaft(rotor({GetParam(), static_cast<double>(pitch_deg)}),
                                              GetParam() + pitch_deg, 0.0005, 0.05);
        EXPECT_EQ(shaft.folds, GetParam());
    }
}

TEST_P(Blades, AreFittedWhenUnequalNoisyAndUnevenlyTessellated) {
    for (std::uint32_t seed = 1; seed <= 4; ++seed) {
        SCOPED_TRACE(seed);
        const RotorShape shape{.blades = GetParam(),
                               .pitch_deg = 10.0 * seed,
                               .inequality = 0.03,
                               .noise_m = 0.003,
                               .first_blade_density = 3,
                               .seed = seed};
        expect_true_shaft(rotor(shape), seed, 0.005, 0.5);
    }
}

INSTANTIATE_TEST_SUITE_P(TwoToEight, Blades, testing::Range(2, 9));

TEST(Shaft, DiscsWheelsAndRollersTurnAboutTheirAxles) {
    for (const int sides : {6, 11, 17, 32}) {
        // At a width of the square root of three, a cylinder's spread is the same in every direction.
        for (const double width_m : {0.01, 0.6, 1.73, 5.0}) {
            SCOPED_TRACE(testing::Message() << sides << " sides, " << width_m << " wide");
            EXPECT_FALSE(expect_true_shaft(drum(sides, width_m), sides, 0.005, 0.3).was_chosen);
        }
    }
}

TEST(Shaft, AClearAxisOverrulesTheHint) {
    for (const Primitive& part : {rotor({.blades = 3}), rotor({.blades = 2, .pitch_deg = 12}), drum(16, 0.5)}) {
        for (const Vec3& hint : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
            EXPECT_GT(std::abs(fit_shaft(placed(part, Affine::Identity()), hint).value().direction.y()), 0.9999);
        }
    }
}

TEST(Shaft, TheHintChoosesBetweenTheAxesOfTwoSteepBladesAndSaysSo) {
    const Surface steep = placed(rotor({.blades = 2, .pitch_deg = 50}), Affine::Identity());
    for (const Vec3& hint : {Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
        const Shaft shaft = fit_shaft(steep, hint).value();
        EXPECT_GT(std::abs(shaft.direction.dot(hint)), 0.9999);
        EXPECT_TRUE(shaft.was_chosen);
    }
    EXPECT_LT(std::abs(fit_shaft(steep, Vec3::UnitX()).value().direction.x()), 0.01)
        << "blades never turn about their span";
}

TEST(Shaft, ASlenderBarTurnsAboutWhicheverAxisItDeclares) {
    const Surface bar = placed(box(Vec3::Zero(), {2, 0.1, 0.1}), Affine::Identity());
    for (const Vec3& hint : {Vec3(1, 0, 0), Vec3(0, 1, 0)}) {
        const Shaft shaft = fit_shaft(bar, hint).value();
        EXPECT_GT(std::abs(shaft.direction.dot(hint)), 0.9999);
        EXPECT_TRUE(shaft.was_chosen);
    }
}

TEST(Shaft, AShapeThatDoesNotRepeatHasNone) {
    Primitive chair;
    join_positions(chair, box({0, 0, 0}, {1, 0.1, 0.7}));
    join_positions(chair, box({0.45, 0.6, 0}, {0.1, 1.2, 0.7}));
    join_positions(chair, box({-0.2, 0.3, 0.5}, {0.5, 0.2, 0.3}));
    EXPECT_FALSE(fit_shaft(placed(chair, Affine::Identity()), Vec3::UnitY()).has_value());
    EXPECT_FALSE(fit_shaft({}, Vec3::UnitY()).has_value());
    EXPECT_FALSE(fit_shaft({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}, Vec3::UnitY()).has_value());
}

}  // namespace
}  // namespace shipshape::test
