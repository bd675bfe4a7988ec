#include <random>

#include <gmock/gmock.h>

#include "geometry/hausdorff.h"
#include "geometry/weld.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

Vec3 random_point(std::mt19937& random) {
    const auto next = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    return {next(), next(), next()};
}

Surface soup(std::mt19937& random, std::uint32_t triangles, const Vec3& center = Vec3::Zero()) {
    Surface surface;
    for (std::uint32_t i = 0; i < 3 * triangles; i += 3) {
        const Vec3 near = center + random_point(random);
        for (int corner = 0; corner < 3; ++corner) surface.points.emplace_back(near + 0.4 * random_point(random));
        surface.triangles.push_back({i, i + 1, i + 2});
    }
    return surface;
}

TEST(NearestPoint, IsOnTheTriangleAndNoCornerLiesBeyondIt) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const Vec3 point = 2 * random_point(random);
        const Vec3 a = random_point(random);
        const Vec3 b = trial % 7 == 0 ? a : random_point(random);
        const Vec3 c = trial % 5 == 0 ? Vec3(a + 1.7 * (b - a)) : random_point(random);
        const Vec3 nearest = nearest_on_triangle(point, a, b, c);
        // These two conditions define the projection onto a convex set.
        const auto area = [](const Vec3& p, const Vec3& q, const Vec3& r) { return (q - p).cross(r - p).norm(); };
        EXPECT_NEAR(area(nearest, a, b) + area(nearest, b, c) + area(nearest, c, a), area(a, b, c), 1e-9) << trial;
        for (const Vec3& corner : {a, b, c}) EXPECT_LE((point - nearest).dot(corner - nearest), 1e-9) << trial;
    }
}

TEST(NearestPoint, TheTreeAgreesWithTryingEveryTriangleEvenFarFromTheOrigin) {
    std::mt19937 random(2);
    for (const Vec3& center : {Vec3(0, 0, 0), Vec3(1e6, -1e6, 0)}) {
        const Surface surface = soup(random, 80, center);
        const Bvh index(surface);
        for (std::uint32_t trial = 0; trial < 60; ++trial) {
            const Vec3 point = center + (trial % 4 == 0 ? 500 : 1) * random_point(random);
            double least = 1e9;
            for (std::uint32_t i = 0; i < 80; ++i) least = std::min(least, distance_to_triangle(surface, i, point));
            EXPECT_NEAR(index.nearest(point, trial).distance, least, 1e-12);
        }
    }
}

constexpr int grid_steps = 16;

double furthest_on_a_grid(const Surface& from, const Surface& to) {
    const Bvh index(to);
    double largest = 0;
    for (std::size_t triangle = 0; triangle < from.triangles.size(); ++triangle) {
        const auto [a, b, c] = from.corners(triangle);
        for (int i = 0; i <= grid_steps; ++i) {
            for (int j = 0; i + j <= grid_steps; ++j) {
                largest = std::max(largest, index.nearest(a + (i * (b - a) + j * (c - a)) / grid_steps).distance);
            }
        }
    }
    return largest;
}

TEST(SurfaceDistance, AgreesWithADenseGridInOnePoseAfterAnother) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 4; ++trial) {
        const Surface first = soup(random, 8);
        Surface second = soup(random, 6);
        HausdorffDistance hausdorff;
        for (int pose = 0; pose < 3; ++pose) {
            const double sampled = std::max(furthest_on_a_grid(first, second), furthest_on_a_grid(second, first));
            const double measured = hausdorff.measure(first, second, {.limit = sampled, .resolution = 0.001}).largest;
            EXPECT_GE(measured, 0.98 * sampled) << trial << " " << pose;
            EXPECT_LE(measured, sampled + 1.0 / grid_steps) << trial << " " << pose;
            for (Vec3& point : second.points) point += 0.3 * random_point(random);
        }
    }
}

TEST(SurfaceDistance, OnePointOfADenseMeshIsSeenToLeaveInALaterPose) {
    const auto flat = [](double u, double v) { return Vec3(u, v, 0); };
    Surface dense = drawn(model_of(sheet(100, 100, flat)));
    const Surface coarse = drawn(model_of(sheet(2, 2, flat)));
    const DeviationQuery query{.limit = 0.05, .resolution = 0.01};
    HausdorffDistance hausdorff;
    EXPECT_LT(hausdorff.measure(dense, coarse, query).largest, 1e-9);
    dense.points[dense.points.size() / 3].z() = 0.02;
    EXPECT_NEAR(hausdorff.measure(dense, coarse, query).largest, 0.02, 1e-6);
}

TEST(SurfaceDistance, FindsAHoleThatNoVertexIsNearFromEitherSide) {
    const auto strip = [](double from, double width) {
        return sheet(1, 1, [&](double u, double v) { return Vec3(from + width * u, v, 0); });
    };
    Primitive slotted = strip(0, 0.1);
    join(slotted, strip(0.2, 0.8));
    const Surface whole = drawn(model_of(strip(0, 1)));
    const Surface holed = drawn(model_of(slotted));
    const DeviationQuery query{.limit = 0.045, .resolution = 0.002};
    EXPECT_NEAR(HausdorffDistance().measure(whole, holed, query).largest, 0.05, 0.0011);
    EXPECT_NEAR(HausdorffDistance().measure(holed, whole, query).largest, 0.05, 0.0011);
    EXPECT_LT(HausdorffDistance().measure(whole, whole, query).largest, 1e-12);
}

TEST(Welding, MergesOnlyVerticesThatAreEqualInEveryAttribute) {
    const Primitive corners = unindexed(box(Vec3::Zero(), Vec3::Ones()));
    Primitive welded = corners;
    weld(welded);
    EXPECT_EQ(welded.vertex_count(), 24);
    EXPECT_EQ(unindexed(welded).positions().values, corners.positions().values);
    EXPECT_EQ(classify_vertices(corners.positions()).first_vertex.size(), 8);
}

}  // namespace
}  // namespace shipshape::test
