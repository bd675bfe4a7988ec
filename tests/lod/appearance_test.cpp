#include <gmock/gmock.h>

#include "support/shipped.h"
#include "support/sightings.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

Vec3 gentle_hills(double u, double v) {
    return {u, v, 0.03 * std::sin(5 * u) * std::cos(4 * v)};
}

/// Each triangle takes one cell of a palette of four, as in a low-poly kit.
Model painted_from_a_palette(const std::function<int(const Vec3& middle)>& cell_at) {
    Primitive side = unindexed(sheet(24, 24, [](double u, double v) { return Vec3(u, v, 0); }));
    for (std::size_t v = 0; v < side.vertex_count(); ++v) {
        const Attribute& at = side.positions();
        const std::size_t first = v - (v % 3);
        const int cell = cell_at((at.vec3(first) + at.vec3(first + 1) + at.vec3(first + 2)) / 3);
        std::ranges::copy(std::array{(static_cast<float>(cell) + 0.5F) / 4, 0.5F},
                          find(side.attributes, "TEXCOORD_0")->at(v).begin());
    }
    side.material = 0;
    Model model = model_of(side);
    add_material(model, "palette", palette_picture(64, 16, 4, 1));
    return model;
}

// The estimate is far off for pieces that are smaller than a pixel, and the search must not swing past the bound.
TEST(LodSearch, AHeapOfPebblesEndsNearItsBound) {
    Primitive heap = ball(Vec3::Zero(), 0.03, 5);
    for (int i = 1; i < 512; ++i) join(heap, ball(0.1 * Vec3(i & 7, (i >> 3) & 7, i >> 6), 0.03, 5));
    const Workspace space;
    space.put("heap.glb", model_of(heap));
    space.put("shipshape.json", R"({"tiers": [128], "maxTriangles": 10000})");
    const LodReport lod = build(space.build_options()).assets.at(0).rungs.at(0);
    EXPECT_TRUE(lod.stopped_short);
    EXPECT_THAT(lod.appearance.psnr_db, AllOf(Ge(27), Le(27.8)));
}

TEST(LodColors, EachColourOfAPaletteKeepsItsAreaOnAFlatSide) {
    const Shipped shipped(painted_from_a_palette([](const Vec3& at) {
        const bool is_window = at.y() > 0.5 && at.y() < 0.75 && std::fmod(at.x(), 0.25) > 0.084;
        return is_window ? 1 : (at - Vec3(0.125, 0.125, 0)).lpNorm<Eigen::Infinity>() < 0.042 ? 2 : 0;
    }));
    const std::array shares{0.8264, 1 / 6.0, 1 / 144.0};
    for (const Model& lod : shipped.lods) {
        const std::vector<Sighting> seen = look_along(lod, -Vec3::UnitZ(), {0.5, 0.5, 0}, 1, 96);
        for (int cell = 0; cell < 3; ++cell) {
            const auto rays = std::ranges::count_if(
                seen, [&](const Sighting& one) { return color_distance(one.texel, palette_color(cell)) < 24; });
            EXPECT_THAT(rays / (96.0 * 96) / shares.at(cell), AllOf(Ge(0.8), Le(1.25))) << "colour " << cell;
        }
    }
    EXPECT_LT(drawn_triangles(shipped.lods[3]), 200);
}

TEST(LodColors, NoTriangleMixesTheValuesOfAnId) {
    Primitive ground = unindexed(sheet(20, 20, gentle_hills));
    std::vector<float> ids;
    for (std::size_t v = 0; v < ground.vertex_count(); v += 3)
        ids.insert(ids.end(), 3,
                   std::floor(3 * ground.positions().at(v)[0]) + (ground.positions().at(v)[1] > 0.4F ? 7 : 0));
    set_attribute(ground.attributes, "_FEATURE_ID_0", 1, ids);
    const Shipped shipped(model_of(ground));
    const Primitive& light = shipped.lods[3].meshes[0].primitives[0];
    const std::vector<float>& kept = find(light.attributes, "_FEATURE_ID_0")->values;
    for (std::size_t i = 0; i < light.indices.size(); ++i)
        ASSERT_EQ(kept[light.indices[i]], kept[light.indices[i - (i % 3)]]);
    EXPECT_LT(light.triangle_count(), 200);
}

TEST(LodFaces, ReversedTwinsOpenNoHoleOnEitherSide) {
    Primitive both = sheet(20, 20, gentle_hills);
    join(both, sheet(20, 20, [](double u, double v) { return gentle_hills(v, u); }));
    const Shipped shipped(model_of(both));
    for (const double side : {-1, 1})
        EXPECT_GT(look_along(shipped.lods[3], side * Vec3::UnitZ(), {0.5, 0.5, 0}, 1).size(), 0.95 * 64 * 64);
    EXPECT_LE(drawn_triangles(shipped.lods[3]), 220);
}

TEST(LodFaces, MixedWindingOfADoubleSidedBallDoesNotStall) {
    Model model = model_of(ball(Vec3::Zero(), 1, 24));
    Primitive& faces = model.meshes[0].primitives[0];
    faces.material = add_material(model, "both");
    model.materials[0].is_double_sided = true;
    const std::size_t alike = drawn_triangles(Shipped(model).lods[3]);
    for (std::size_t i = 0; i < faces.indices.size(); i += 21) std::swap(faces.indices[i], faces.indices[i + 1]);
    EXPECT_LE(drawn_triangles(Shipped(model, R"({"appearance": false})").lods[3]), 1.1 * alike);
}

/// A curved wall, with a red label a tenth of a millimetre before it.
Model labelled_wall(bool is_skinned) {
    const auto wall = [](double u, double v) { return Vec3(2 * u, 2 * v, u < 0.6 ? 0 : std::pow(u - 0.6, 2)); };
    Model model = model_of(sheet(20, 20, wall));
    model.meshes[0].primitives.push_back(
        sheet(3, 3, [](double u, double v) { return Vec3(0.33 + (0.5 * u), 0.71 + (0.5 * v), 1e-4); }));
    model.meshes[0].primitives[0].material = add_material(model, "wall");
    model.meshes[0].primitives[1].material = add_material(model, "label");
    model.materials[1].base_color = {0.8, 0, 0, 1};
    if (!is_skinned) return model;
    model.skins.push_back({.joints = {add_empty(model, "bone")}, .inverse_binds = {Affine::Identity()}});
    model.nodes[0].skin = 0;
    for (Primitive& primitive : model.meshes[0].primitives) {
        paint_vertices(primitive, "JOINTS_0", [](const Vec3&) { return std::vector<double>(4); });
        paint_vertices(primitive, "WEIGHTS_0", [](const Vec3&) { return std::vector<double>{1, 0, 0, 0}; });
    }
    model.clips.push_back({"Idle", {turning(1, Vec3::UnitY(), {0, 40})}});
    return model;
}

TEST(LodLayers, ALabelStaysBeforeItsWallRigidOrSkinned) {
    for (const bool is_skinned : {false, true}) {
        for (const Model& lod : Shipped(labelled_wall(is_skinned)).lods) {
            const std::vector<Sighting> seen = look_along(lod, -Vec3::UnitZ(), {0.58, 0.96, 0}, 0.45, 16);
            EXPECT_EQ(std::ranges::count(seen, 1, &Sighting::material), 16 * 16);
        }
    }
}

TEST(LodBorders, LockBorderKeepsEveryPointOfAnOpenEdge) {
    const Model tile = model_of(sheet(24, 24, gentle_hills));
    const Shipped shipped(tile, R"({"lockBorder": true})");
    const Surface light = drawn(shipped.lods[3]);
    for (const Vec3& point : drawn(tile).points) {
        if (std::min({point.x(), point.y(), 1 - point.x(), 1 - point.y()}) > 1e-6) continue;
        EXPECT_TRUE(std::ranges::any_of(light.points, [&](const Vec3& kept) { return (kept - point).norm() < 2e-4; }));
    }
    EXPECT_LT(light.triangles.size(), 200);
}

TEST(LodMotion, ACameraAndADroneInALargeLevelAreJudgedByTheirOwnSize) {
    Model level = model_of(box({0, -1, 0}, {500, 1, 500}));
    const int drone = add_mesh(level, "drone", box(Vec3::Zero(), {0.3, 0.1, 0.3}));
    const int camera = add_empty(level, "camera");
    level.cameras.emplace_back(R"({"type":"perspective","perspective":{"yfov":1,"znear":0.1}})");
    level.nodes[camera].camera = 0;
    std::vector<float> times_s;
    std::vector<float> places;
    std::vector<double> angles_deg;
    for (int key = 0; key <= 120; ++key) {
        const float t = times_s.emplace_back(static_cast<float>(key) / 30);
        places.insert(places.end(), {20 * t, 5 + (0.1F * std::sin(9 * t)), 0.15F * std::cos(5 * t)});
        angles_deg.push_back((10 * t) + (0.4 * std::sin(11 * t)));
    }
    level.clips.push_back(
        {"Fly",
         {track(drone, Channel::translation, times_s, places), track(camera, Channel::translation, times_s, places),
          turning(camera, Vec3::UnitY(), angles_deg, 4)}});
    const Model lod = Shipped(level).lods[0];
    for (const float t : times_s) {
        for (const char* name : {"drone", "camera"}) {
            const Affine wanted = stance_in(level, 0, t).world[node_named(level, name)];
            const Affine found = stance_in(lod, 0, t).world[node_named(lod, name)];
            ASSERT_LT((found.translation() - wanted.translation()).norm(), 0.01);
            ASSERT_LT(Quat(found.linear()).angularDistance(Quat(wanted.linear())), radians(0.1));
        }
    }
}

Model mottled_ball() {
    Model model = model_of(ball(Vec3::Zero(), 1, 24));
    model.meshes[0].primitives[0].material = add_material(model, "skin", photo_picture(128, 128));
    return model;
}

TEST(LodBound, AHigherOneKeepsMoreTrianglesAndIsStatedInTheManifest) {
    const Shipped usual(mottled_ball());
    const Shipped strict(mottled_ball(), R"({"lods": {"128": {"appearance": 37}}})");
    const LodReport& light = strict.report.assets[0].rungs[3];
    EXPECT_GT(light.cost.triangles, usual.report.assets[0].rungs[3].cost.triangles);
    EXPECT_TRUE(light.stopped_short);
    EXPECT_GE(strict.workspace.manifest().assets.at("unit").models[3].appearance->psnr_db, 36.9);
    EXPECT_EQ(strict.warnings("appearance-missed"), "");
}

TEST(LodBound, OneThatNothingMeetsGetsAWarning) {
    const Shipped shipped(mottled_ball(), R"({"appearance": 50, "textures": "etc1s"})");
    EXPECT_THAT(shipped.warnings("appearance-missed"), HasSubstr("50 dB"));
}

TEST(LodBytes, NoLodIsHeavierThanTheOneAbove) {
    for (const Model& model : {mottled_ball(), model_of(ball(Vec3::Zero(), 1, 3)), catapult(), worm()}) {
        const std::vector<LodReport> lods = Shipped(model).report.assets[0].rungs;
        for (std::size_t i = 1; i < lods.size(); ++i) EXPECT_LE(lods[i].cost.bytes, lods[i - 1].cost.bytes);
    }
}

TEST(LodTextures, AnIslandTakesNoColourFromTheGutterRoundIt) {
    // Red islands of 64 texels, on white that no triangle reads.
    const auto island = [](double u, double v, int x) {
        return std::vector{(21 + (128 * x) + (64 * u)) / 1024, (37 + (64 * v)) / 1024};
    };
    Primitive cape;
    for (int x = 0; x < 8; ++x) {
        Primitive strip = sheet(2, 2, [&](double u, double v) { return Vec3((x + u) / 8, v, 0); });
        paint_vertices(strip, "TEXCOORD_0", [&](const Vec3& at) { return island((8 * at.x()) - x, at.y(), x); });
        x == 0 ? void(cape = strip) : join(cape, strip);
    }
    Model model = model_of(cape);
    model.meshes[0].primitives[0].material = add_material(
        model, "cape", paint(1024, 1024, [](int x, int y) {
            const bool is_inside = x % 128 >= 19 && x % 128 < 87 && y >= 35 && y < 103;
            return is_inside ? Rgba{180 + ((x + y) % 9), 20, 20, 255} : Rgba{255, 250 - (x % 7), 255 - (y % 5), 255};
        }));
    for (const Sighting& seen : look_along(Shipped(model).lods[3], -Vec3::UnitZ(), {0.5, 0.5, 0}, 0.999, 128))
        ASSERT_LT(seen.texel[1], 50);
}

}  // namespace
}  // namespace shipshape::test
