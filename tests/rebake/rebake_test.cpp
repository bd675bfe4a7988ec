#include <gmock/gmock.h>

#include "gltf/write.h"
#include "image/png.h"
#include "render/mipmapped_texture.h"
#include "support/shipped.h"
#include "support/sightings.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* forced = R"({"rebake": true, "textures": "core"})";

Rgba stripes(const Vec3& at) {
    return {128 + static_cast<int>(100 * std::sin(5 * at.x())), 128 + static_cast<int>(100 * std::sin(4 * at.y())), 90,
            255};
}

/// As a generator leaves it: each triangle is a UV island of its own, between strangers.
Model shattered(Model model, const std::function<Rgba(const Vec3&)>& color_at = stripes) {
    constexpr int cell = 8;
    Primitive& primitive = model.meshes[0].primitives[0];
    primitive = unindexed(primitive);
    const auto count = static_cast<int>(primitive.triangle_count());
    const int across = static_cast<int>(std::ceil(std::sqrt(count)));
    const auto triangle_in = [&](int place) { return place * 7919 % count; };
    std::vector<float> uvs(2 * primitive.vertex_count());
    for (int place = 0; place < count; ++place) {
        const std::array corners{0.5F, 0.5F, 7.5F, 0.5F, 0.5F, 7.5F};
        const std::array origin{place % across, place / across};
        for (int i = 0; i < 6; ++i)
            uvs[(6 * triangle_in(place)) + i] =
                (static_cast<float>(cell * origin.at(i % 2)) + corners.at(i)) / static_cast<float>(cell * across);
    }
    set_attribute(primitive.attributes, "TEXCOORD_0", 2, uvs);
    primitive.material = add_material(
        model, "skin", paint(cell * across, cell * across, [&](int x, int y) {
            const std::size_t first = 3 * static_cast<std::size_t>(triangle_in(((y / cell) * across) + (x / cell)));
            const Attribute& at = primitive.positions();
            return color_at(at.vec3(first) + ((at.vec3(first + 1) - at.vec3(first)) * (x % cell) / 7) +
                            ((at.vec3(first + 2) - at.vec3(first)) * (y % cell) / 7));
        }));
    return model;
}

Model shattered_ball() {
    return shattered(model_of(ball(Vec3::Zero(), 0.5, 18)));
}

std::vector<bool> rebaked_tiers(const Shipped& shipped) {
    std::vector<bool> flags;
    const Manifest manifest = shipped.workspace.manifest();
    for (const ManifestLod& lod : manifest.assets.at("unit").models) flags.push_back(lod.is_rebaked);
    return flags;
}

double mean_color_error(const Model& lod, const Vec3& direction) {
    const std::vector<Sighting> seen = look_along(lod, direction, Vec3::Zero(), 1);
    double sum = 0;
    for (const Sighting& one : seen) sum += color_distance(one.texel, stripes(one.place));
    return sum / static_cast<double>(seen.size());
}

TEST(Rebake, IsOffUnlessAskedForAndNamedWhereItWouldGain) {
    const Shipped plain(shattered_ball(), R"({"textures": "core"})");
    EXPECT_THAT(rebaked_tiers(plain), testing::Each(false));
    EXPECT_THAT(plain.warnings("would-gain-by-rebaking"), HasSubstr("UV islands"));
    EXPECT_THAT(Shipped(shattered_ball(), R"({"textures": "core", "rebake": false})").report.warnings, IsEmpty());
    EXPECT_THAT(Shipped(catapult()).warnings("would-gain-by-rebaking"), IsEmpty());
}

TEST(Rebake, WinsOnAShatteredMeshAndPutsEachColourWhereItWas) {
    const Shipped shipped(shattered_ball(), R"({"textures": "core", "rebake": "auto"})");
    EXPECT_THAT(rebaked_tiers(shipped), ElementsAre(false, true, true, true));
    for (const Model& lod : std::span(shipped.lods).subspan(1)) {
        for (const Vec3& direction : {Vec3(1, 0, 0), Vec3(0, -1, 0), Vec3(0, 0, -1)})
            EXPECT_LT(mean_color_error(lod, direction), 12);
        const Primitive& primitive = lod.meshes[0].primitives[0];
        EXPECT_LT(primitive.vertex_count(), 1.2 * static_cast<double>(primitive.triangle_count()));
        EXPECT_EQ(lod.materials.at(0).name, "skin");
        EXPECT_EQ(lod.images.size(), 1U);
    }
}

TEST(Rebake, OneLegTakesNoColourFromTheOther) {
    Primitive legs = ball({-0.203, 0, 0}, 0.2, 14);
    join(legs, ball({0.203, 0, 0}, 0.2, 14));
    const Shipped shipped(
        shattered(model_of(legs),
                  [](const Vec3& at) { return at.x() < 0 ? Rgba{230, 20, 20, 255} : Rgba{20, 20, 230, 255}; }),
        R"({"rebake": true, "textures": "core", "lods": {"128": {"textureSide": 256}}})");
    const Primitive& light = shipped.lods[3].meshes[0].primitives[0];
    const Pixels map = decode_image(shipped.lods[3].images.at(0).bytes.view());
    for (std::size_t i = 0; i < light.indices.size(); i += 3) {
        double x = 0;
        Eigen::Vector2f uv = Eigen::Vector2f::Zero();
        for (const std::uint32_t vertex : std::span(light.indices).subspan(i, 3)) {
            x += light.positions().at(vertex)[0];
            uv += Eigen::Vector2f(find(light.attributes, "TEXCOORD_0")->at(vertex).data()) * 256 / 3;
        }
        const Rgba texel = texel_at(map, static_cast<int>(uv.x()), static_cast<int>(uv.y()));
        EXPECT_EQ(texel[0] > texel[2], x < 0) << "triangle " << i / 3;
    }
}

TEST(Rebake, ASkinAndItsMorphTargetsAreCarriedOver) {
    Model model = shattered(worm());
    Primitive& body = model.meshes[0].primitives[0];
    std::vector<float> swelling = body.positions().values;
    for (std::size_t i = 0; i < swelling.size(); ++i) swelling[i] *= i % 3 == 1 ? 0 : 0.5F;
    set_attribute(body.morphs.emplace_back(), "POSITION", 3, swelling);
    const Shipped shipped(model, forced);
    EXPECT_TRUE(rebaked_tiers(shipped)[1]);
    EXPECT_EQ(shipped.lods[1].meshes[0].morph_count(), 1U);
    EXPECT_LT(sampled_distance(drawn(model, stance_in(model, 1, 0.4)),
                               drawn(shipped.lods[1], stance_in(shipped.lods[1], 1, 0.4))),
              0.03);
}

TEST(Rebake, AConstantMapBecomesItsFactorAndAFlatNormalMapGoes) {
    Model model = shattered_ball();
    model.materials[0].roughness = model.materials[0].metallic = 1;
    add_map(model, SlotKind::metallic_roughness, paint(64, 64, [](int, int) { return Rgba{0, 153, 51, 255}; }));
    add_map(model, SlotKind::normal, paint(64, 64, [](int, int) { return Rgba{128, 128, 255, 255}; }));
    const Shipped shipped(model, forced);
    EXPECT_EQ(shipped.lods[0].materials[0].slots.size(), 3U);
    const Material& light = shipped.lods[1].materials[0];
    EXPECT_EQ(light.slots.size(), 1U);
    EXPECT_NEAR(light.roughness, 0.6, 0.002);
    EXPECT_NEAR(light.metallic, 0.2, 0.002);
    EXPECT_EQ(find(shipped.lods[1].meshes[0].primitives[0].attributes, "TANGENT"), nullptr);
}

TEST(Rebake, ANormalMapTiltsTheSameWayUnderTheNewTangents) {
    Primitive plate = sheet(16, 16, [](double u, double v) { return Vec3(u, v, 0); });
    plate.material = 0;
    Model model = model_of(plate);
    add_material(model, "plate", photo_picture(256, 256));
    // With V running along +Y, the image's up is -Y.
    add_map(model, SlotKind::normal, paint(64, 64, [](int, int) { return Rgba{189, 209, 204, 255}; }));
    const Model lod = Shipped(model, forced).lods[2];
    const Attribute* tangents = find(lod.meshes[0].primitives[0].attributes, "TANGENT");
    ASSERT_NE(tangents, nullptr);
    const Pixels map =
        decode_image(lod.images[lod.textures[lod.materials[0].slot(SlotKind::normal)->texture].image].bytes.view());
    const Rgba texel = texel_at(map, map.width / 2, map.height / 2);
    const Vec3 bent = (Vec3(texel[0], texel[1], texel[2]) / 127.5).array() - 1;
    const Vec3 normal = (tangents->vec3(0) * bent.x()) +
                        (Vec3::UnitZ().cross(tangents->vec3(0)) * tangents->at(0)[3] * bent.y()) +
                        (Vec3::UnitZ() * bent.z());
    EXPECT_LT((normal - Vec3(0.48, -0.64, 0.6)).norm(), 0.05) << normal;
}

TEST(Rebake, WhatDependsOnItsUvsKeepsThem) {
    Model tiled = shattered_ball();
    tiled.materials[0].slots[0].transform.scale = {3, 3};
    Model light_mapped = shattered_ball();
    paint_vertices(light_mapped.meshes[0].primitives[0], "TEXCOORD_1",
                   [](const Vec3& at) { return std::vector{at.x() + 0.5, at.y() + 0.5}; });
    for (const Model& model : {tiled, light_mapped})
        EXPECT_THAT(rebaked_tiers(Shipped(model, R"({"rebake": true, "textures": "core", "appearance": false})")),
                    testing::Each(false));
}

TEST(Rebake, VertexColoursBecomeATextureEvenAtTheBestTier) {
    Primitive scan = ball(Vec3::Zero(), 0.5, 40);
    paint_vertices(scan, "COLOR_0", [](const Vec3& at) {
        const Rgba color = stripes(at);
        return std::vector{linear_light(color[0] / 255.0), linear_light(color[1] / 255.0),
                           linear_light(color[2] / 255.0)};
    });
    const Shipped shipped(
        model_of(scan),
        R"({"rebake": true, "textures": "core", "maxTriangles": 2000, "lods": {"1024": {"textureSide": 128}}})");
    EXPECT_THAT(rebaked_tiers(shipped), testing::Each(true));
    EXPECT_EQ(find(shipped.lods[0].meshes[0].primitives[0].attributes, "COLOR_0"), nullptr);
    EXPECT_LT(mean_color_error(shipped.lods[0], Vec3::UnitX()), 10);
}

TEST(Rebake, GivesTheSameBytesOnAnyThreadsAndFromTheCache) {
    const Workspace workspace;
    Model model = shattered_ball();
    workspace.put("unit.glb", model);
    BuildOptions options = workspace.build_options();
    options.rebake = true;
    options.tiers = {512, 128};
    options.threads = 1;
    EXPECT_TRUE(build(options).assets.at(0).rungs.at(1).rebaked);

    model.nodes[0].name = "renamed";
    workspace.put("unit.glb", model);
    EXPECT_EQ(build(options).rungs_simplified, 0U);
    options.threads = 4;
    options.check = true;
    EXPECT_THAT(build(options).differences, IsEmpty());
}

}  // namespace
}  // namespace shipshape::test
