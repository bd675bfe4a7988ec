#include <map>
#include <set>

#include <gmock/gmock.h>

#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Primitive& first_primitive(const Model& model) {
    return model.meshes.front().primitives.front();
}

Vec3 hills(double x, double y) {
    return {x, y, 0.04 * std::sin(7 * x) * std::cos(5 * y)};
}

/// The furthest from a sphere that any of the points within ten radii of it lies, as a share of the radius.
double roundness_error(const Surface& surface, const Vec3& center, double radius_m) {
    double largest = -1;
    for (const Vec3& point : surface.points) {
        const double share = (point - center).norm() / radius_m;
        if (share < 10) largest = std::max(largest, std::abs(share - 1));
    }
    return largest < 0 ? 1 : largest;
}

TEST(AwkwardScale, ASmallThingFarFromTheOriginKeepsItsShape) {
    const Vec3 center(300, 0, -200);
    const Shipped shipped(model_of(ball(center, 0.05, 8)));
    EXPECT_LT(roundness_error(drawn(shipped.lods[0]), center, 0.05), 0.002);
    for (std::size_t tier = 1; tier < 4; ++tier)
        EXPECT_LT(sampled_distance(drawn(shipped.lods[0]), drawn(shipped.lods[tier])), tier_bounds.at(tier) * 0.174);
}

TEST(AwkwardScale, TwoCentimetresBesideTwoHundredMetresInOneMeshKeepTheirShape) {
    const Vec3 center(101, 3, 0);
    Primitive both = ball(Vec3::Zero(), 100, 8);
    join(both, ball(center, 0.01, 6));
    EXPECT_LT(roundness_error(drawn(Shipped(model_of(both)).lods[0]), center, 0.01), 0.03);
}

TEST(AwkwardScale, TwoCentimetresBesideTwoHundredMetresInTwoMeshesKeepTheirShapeInEveryTier) {
    Model model = model_of(ball(Vec3::Zero(), 100, 10));
    const int small = add_mesh(model, "bead", ball({101, 3, 0}, 0.01, 8));
    const Shipped shipped(model);
    EXPECT_LT(roundness_error(drawn(shipped.lods[0], small), {101, 3, 0}, 0.01), 0.02);
    for (const Model& lod : shipped.lods) EXPECT_LT(sampled_distance(drawn(model, small), drawn(lod, small)), 0.007);
}

/// Two halves of hills that meet along X = 0. The right one is in the frame of a node at `origin`.
std::array<Primitive, 2> halves(const Vec3& origin) {
    const auto half = [](double from, const Vec3& shift) {
        return sheet(12, 24, [&](double u, double v) { return Vec3(hills(from + u, v) + hills(0.2, v) - shift); });
    };
    return {half(-1.2, Vec3::Zero()), half(-0.2, origin)};
}

void expect_no_crack(const Shipped& shipped) {
    for (const Model& lod : shipped.lods) {
        const Surface surface = drawn(lod);
        std::array<std::vector<Vec3>, 2> rims;
        for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
            const std::array<Vec3, 3> t = surface.corners(triangle);
            for (const Vec3& point : t) {
                if (std::abs(point.x()) < 0.01) rims.at((t[0] + t[1] + t[2]).x() > 0 ? 1 : 0).push_back(point);
            }
        }
        ASSERT_FALSE(rims[0].empty());
        double widest = 0;
        for (const std::size_t side : {0, 1}) {
            for (const Vec3& point : rims.at(side)) {
                double gap = 1;
                for (const Vec3& other : rims.at(1 - side)) gap = std::min(gap, (point - other).norm());
                widest = std::max(widest, gap);
            }
        }
        EXPECT_LT(widest, 1e-6 * model_size_m(lod)) << drawn_triangles(lod) << " triangles";
    }
    EXPECT_LT(drawn_triangles(shipped.lods[3]), drawn_triangles(shipped.lods[0]) / 4);
}

TEST(AwkwardSeams, TwoPrimitivesThatTouchDoNotCrack) {
    const auto [left, right] = halves(Vec3::Zero());
    Model model = model_of(left);
    model.meshes[0].primitives.push_back(right);
    expect_no_crack(Shipped(model));
}

TEST(AwkwardSeams, TwoMeshesThatTouchDoNotCrack) {
    const auto [left, right] = halves(Vec3::Zero());
    Model model = model_of(left);
    add_mesh(model, "right", right);
    expect_no_crack(Shipped(model));
}

TEST(AwkwardSeams, TwoMeshesThatTouchDoNotCrackWhenEachHasItsOwnOrigin) {
    const Vec3 origin(0.37, 0.41, 0.013);
    const auto [left, right] = halves(origin);
    Model model = model_of(left);
    add_mesh(model, "right", right, -1, origin);
    expect_no_crack(Shipped(model));
    expect_no_crack(Shipped(model, Target::plain));
}

/// The largest angle between a corner's normal and its triangle's.
double worst_normal_deg(const Primitive& primitive) {
    const Attribute& positions = primitive.positions();
    const Attribute& normals = *find(primitive.attributes, "NORMAL");
    double worst = 0;
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        const std::uint32_t* t = &primitive.indices[i];
        const Vec3 face =
            (positions.vec3(t[1]) - positions.vec3(t[0])).cross(positions.vec3(t[2]) - positions.vec3(t[0]));
        for (int k = 0; k < 3 && face.norm() > 1e-9; ++k) worst = std::max(worst, angle_deg(face, normals.vec3(t[k])));
    }
    return worst;
}

TEST(AwkwardShading, TheEdgesOfAFinelyDividedCubeStayHard) {
    const auto face = [](int i) {
        const Vec3 out = Vec3::Unit(i % 3) * (i < 3 ? 1 : -1);
        const Vec3 across = Vec3::Unit((i + 1) % 3);
        return sheet(8, 8, [&](double u, double v) {
            return Vec3(out + (2 * u - 1) * across + (2 * v - 1) * out.cross(across));
        });
    };
    Primitive cube = face(0);
    for (int i = 1; i < 6; ++i) join(cube, face(i));
    std::erase_if(cube.attributes, [](const Attribute& attribute) { return attribute.name == "TEXCOORD_0"; });
    const Shipped shipped(model_of(cube));
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 80);
    for (const Model& lod : shipped.lods) EXPECT_LT(worst_normal_deg(first_primitive(lod)), 1.5);
}

TEST(AwkwardShading, AFlatShadedUnindexedMeshStillSimplifies) {
    Primitive facets = unindexed(sheet(24, 24, hills));
    for (std::size_t v = 0; v < facets.vertex_count(); ++v) {
        const Attribute& at = facets.positions();
        const std::size_t a = v - v % 3;
        const Eigen::Vector3f normal =
            (at.vec3(a + 1) - at.vec3(a)).cross(at.vec3(a + 2) - at.vec3(a)).normalized().cast<float>();
        std::ranges::copy(normal, find(facets.attributes, "NORMAL")->at(v).begin());
    }
    const Shipped shipped(model_of(facets));
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 127);
    EXPECT_LT(worst_normal_deg(first_primitive(shipped.lods[3])), 30);
}

TEST(AwkwardUvs, HundredsOfTinyIslandsStillSimplifyAndNoTriangleSpansTwo) {
    constexpr int side = 16;
    const auto island = [](int i) {
        const int row = i / side;
        Primitive patch =
            sheet(2, 2, [&](double u, double v) { return hills((i % side + u) / side, (row + v) / side); });
        const int cell = i * 101 % (side * side);
        const std::array corner{cell % side, cell / side};
        std::vector<float>& uvs = find(patch.attributes, "TEXCOORD_0")->values;
        for (std::size_t k = 0; k < uvs.size(); ++k) uvs[k] = (corner.at(k % 2) + 0.1F + 0.8F * uvs[k]) / side;
        return patch;
    };
    Primitive islands = island(0);
    for (int i = 1; i < side * side; ++i) join(islands, island(i));
    const Shipped shipped(model_of(islands));
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 226);
    for (const Model& lod : shipped.lods) {
        const Primitive& primitive = first_primitive(lod);
        const Attribute& uvs = *find(primitive.attributes, "TEXCOORD_0");
        const auto cell_of = [&](std::size_t corner) {
            const std::span<const float> uv = uvs.at(primitive.indices[corner]);
            return std::pair(std::floor(uv[0] * side), std::floor(uv[1] * side));
        };
        int spanning = 0;
        for (std::size_t i = 0; i < primitive.indices.size(); ++i) spanning += cell_of(i) != cell_of(i - i % 3);
        EXPECT_EQ(spanning, 0) << drawn_triangles(lod) << " triangles";
    }
}

/// The largest difference between a triangle's first texture coordinate at its centre, and what belongs there.
double worst_u_error(const Primitive& primitive, const std::function<double(const Vec3&)>& u_at) {
    double worst = 0;
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        Vec3 center = Vec3::Zero();
        double u = 0;
        for (const std::uint32_t vertex : std::span(primitive.indices).subspan(i, 3)) {
            center += primitive.positions().vec3(vertex) / 3;
            u += find(primitive.attributes, "TEXCOORD_0")->at(vertex)[0] / 3;
        }
        worst = std::max(worst, std::abs(u - u_at(center)));
    }
    return worst;
}

TEST(AwkwardUvs, NoTriangleRunsBackwardsAcrossACylindersWrapSeam) {
    const Shipped shipped(model_of(sheet(48, 12, [](double u, double v) {
        const double angle = radians(360 * (u == 1 ? 0 : u));
        return Vec3(-std::sin(angle), 3 * v, -std::cos(angle));
    })));
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 127);
    const auto turns = [](const Vec3& point) { return 0.5 + std::atan2(point.x(), point.z()) / radians(360); };
    for (const Model& lod : shipped.lods) EXPECT_LT(worst_u_error(first_primitive(lod), turns), 0.02);
}

TEST(AwkwardUvs, MirroredUvsKeepTheirFoldAndTheirHandedness) {
    const auto half = [](double side) {
        Primitive piece = sheet(12, 12, [&](double u, double v) { return Vec3(u + std::min(side, 0.0), v, 0); });
        paint_vertices(piece, "TEXCOORD_0", [](const Vec3& at) { return std::vector{std::abs(at.x()), at.y()}; });
        paint_vertices(piece, "TANGENT", [&](const Vec3& /*at*/) { return std::vector{side, 0.0, 0.0, side}; });
        return piece;
    };
    Primitive face = half(-1);
    join(face, half(1));
    const Shipped shipped(model_of(face));
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 64);
    for (const Model& lod : shipped.lods) {
        const Primitive& primitive = first_primitive(lod);
        EXPECT_LT(worst_u_error(primitive, [](const Vec3& at) { return std::abs(at.x()); }), 1e-3);
        for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
            double x = 0;
            for (std::size_t k = 0; k < 3; ++k) x += primitive.positions().at(primitive.indices[i - i % 3 + k])[0];
            ASSERT_EQ(find(primitive.attributes, "TANGENT")->at(primitive.indices[i])[3], x < 0 ? -1 : 1);
        }
    }
}

TEST(AwkwardUvs, TiledUvsAndASecondSetStayAtTheirPlaces) {
    Primitive floor = sheet(16, 16, hills);
    paint_vertices(floor, "TEXCOORD_0", [](const Vec3& at) { return std::vector{37.3 * at.x() - 9, -5.1 * at.y()}; });
    paint_vertices(floor, "TEXCOORD_1", [](const Vec3& at) { return std::vector{0.3 * at.y(), 0.7 * at.x()}; });
    const Shipped shipped(model_of(floor));
    for (const Model& lod : shipped.lods) {
        const Primitive& primitive = first_primitive(lod);
        for (std::size_t v = 0; v < primitive.vertex_count(); ++v) {
            const Vec3 at = primitive.positions().vec3(v);
            ASSERT_NEAR(find(primitive.attributes, "TEXCOORD_0")->at(v)[0], 37.3 * at.x() - 9, 1e-4);
            ASSERT_NEAR(find(primitive.attributes, "TEXCOORD_0")->at(v)[1], -5.1 * at.y(), 1e-4);
            ASSERT_NEAR(find(primitive.attributes, "TEXCOORD_1")->at(v)[0], 0.3 * at.y(), 1e-4);
        }
    }
}

TEST(AwkwardMorphs, AFlatSheetKeepsTheTrianglesThatItsMorphNeeds) {
    Primitive flat = sheet(24, 24, [](double u, double v) { return Vec3(u, v, 0); });
    Primitive offsets = flat;
    paint_vertices(offsets, "POSITION", [](const Vec3& at) {
        return std::vector{0.0, 0.0, 0.3 * std::exp(-60 * (at - Vec3(0.3, 0.6, 0)).squaredNorm())};
    });
    flat.morphs = {{offsets.positions()}};
    Model model = model_of(flat);
    model.meshes[0].weights = {0.25};
    model.meshes[0].carried.extras = R"({"targetNames":["Bulge"]})";
    const auto bulged = [](const Model& shown) {
        WorldPose world_pose = rest_world_pose(shown);
        world_pose.weights[0] = {1};
        return drawn(shown, world_pose);
    };
    const Shipped shipped(model);
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 127);
    for (std::size_t tier = 0; tier < 4; ++tier) {
        const Model& lod = shipped.lods[tier];
        EXPECT_THAT(lod.meshes[0].morph_names, ElementsAre("Bulge"));
        EXPECT_THAT(lod.meshes[0].weights, ElementsAre(0.25));
        EXPECT_LT(sampled_distance(bulged(model), bulged(lod)), tier_bounds.at(tier) * 1.42);
    }
}

TEST(AwkwardMeshes, NormalsOfAnyLengthAreFixedWithAWarning) {
    Primitive cube = box(Vec3::Zero(), Vec3::Ones());
    std::vector<float>& normals = find(cube.attributes, "NORMAL")->values;
    for (float& value : normals) value *= 3;
    std::fill_n(normals.begin(), 3, 0);
    const Shipped shipped(model_of(cube), Target::plain);
    EXPECT_THAT(shipped.warnings("mended"), HasSubstr("normals"));
    EXPECT_LT(worst_normal_deg(first_primitive(shipped.lods[0])), 0.01);
    const Attribute& fixed = *find(first_primitive(shipped.lods[0]).attributes, "NORMAL");
    for (std::size_t v = 0; v < fixed.count(); ++v) EXPECT_NEAR(fixed.vec3(v).norm(), 1, 1e-6);
}

TEST(AwkwardMeshes, AMeshWithoutNormalsIsGivenNone) {
    Primitive bare = ball(Vec3::Zero(), 1, 8);
    bare.attributes = {bare.positions()};
    const Shipped shipped(model_of(bare));
    for (const Model& lod : shipped.lods) EXPECT_EQ(first_primitive(lod).attributes.size(), 1);
}

TEST(AwkwardMeshes, DegenerateTrianglesChangeNothingThatIsSeen) {
    const Model clean = model_of(sheet(10, 10, hills));
    Model model = clean;
    std::vector<std::uint32_t>& indices = model.meshes[0].primitives[0].indices;
    indices.insert(indices.end(), {0, 0, 0, 5, 5, 6, 7, 8, 8, 0, 120, 120, 3, 90, 3});
    const Shipped shipped(model);
    for (std::size_t tier = 1; tier < 4; ++tier) {
        EXPECT_LT(sampled_distance(drawn(clean), drawn(shipped.lods[tier])), tier_bounds.at(tier) * 1.42);
    }
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 50);
}

TEST(AwkwardMeshes, AClipThatRescalesTheModelIsNamedAndStallsNoLod) {
    Model model = model_of(ball(Vec3::Zero(), 1, 16));
    const std::size_t unscaled = drawn_triangles(Shipped(model).lods[3]);
    model.clips.push_back({"Grow", {track(0, Channel::scale, {0, 1}, {1, 1, 1, 1e6, 1e6, 1e6})}});
    const Shipped shipped(model);
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 1.5 * unscaled);
    EXPECT_THAT(shipped.warnings("clip-rescales"), HasSubstr("Grow"));
}

TEST(AwkwardMeshes, AMeshOfOnlyDegenerateTrianglesBuilds) {
    Model model = model_of(ball(Vec3::Zero(), 1, 6));
    add_mesh(model, "speck", box({0, 2, 0}, Vec3::Zero()));
    EXPECT_EQ(Shipped(model).lods[3].nodes.size(), 2);
}

}  // namespace
}  // namespace shipshape::test
