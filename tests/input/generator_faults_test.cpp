#include <gmock/gmock.h>

#include "gltf/material_json.h"
#include "image/png.h"
#include "shipshape/inspect.h"
#include "support/figures.h"
#include "support/pictures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A ball whose material is this JSON. Texture 0 is a picture.
Model ball_in(const char* material) {
    Model model = model_of(ball(Vec3::UnitY(), 0.5, 6));
    model.meshes[0].primitives[0].material = add_material(model, "", photo_picture(16, 16));
    const Json json = from_json_text(material);
    model.materials[0] = read_material(Field(json, ""), 1);
    return model;
}

TEST(MaterialFix, EachFaultIsNamedAndThenFixed) {
    for (
        const auto& [rule, material] :
        {std::pair{
             "emits-its-colour",
             R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"},
         {"colour-in-emission",
          R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})"},
         {"metal-by-omission", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"}}) {
        Model model = ball_in(material);
        std::erase_if(model.meshes[0].primitives[0].attributes,
                      [](const Attribute& stream) { return stream.name == "NORMAL"; });
        EXPECT_NE(Shipped(model, Target::plain).warnings(rule), "");
        const Shipped fixed(model, R"({"materials": "fix", "textures": "core"})");
        EXPECT_THAT(fixed.report.warnings, IsEmpty());
        const Material& result = fixed.lods[0].materials[0];
        EXPECT_THAT(result.slots, ElementsAre(testing::Field(&TextureSlot::kind, SlotKind::base_color))) << rule;
        EXPECT_EQ(std::tuple(result.metallic, result.base_color[0], result.emissive[0]), std::tuple(0, 1, 0)) << rule;
        const Primitive& lit = fixed.lods[0].meshes[0].primitives[0];
        const Vec3 normal = find(lit.attributes, "NORMAL")->vec3(lit.vertex_count() / 2);
        EXPECT_GT(normal.dot((lit.positions().vec3(lit.vertex_count() / 2) - Vec3::UnitY()) * 2), 0.99);
    }
}

TEST(MaterialFix, FactorsAndMapsAreOverriddenByName) {
    const Workspace w;
    w.put("unit.glb", ball_in(R"({"name": "Body.001", "pbrMetallicRoughness": {"metallicFactor": 0.5}})"));
    w.put("maps/red.png", text_of(encode_png(palette_picture(8, 8, 1, 1))));
    w.put(
        "shipshape.json",
        R"({"textures": "core", "materials": {"Body*": {"roughnessFactor": 0.3, "baseColorTexture": "maps/red.png"}, "Cape": "fix"}})");
    EXPECT_THAT(w.build().warnings, ElementsAre(testing::Field(&Problem::remedy, HasSubstr("Body.001"))));
    const Model lod = w.lod("unit");
    EXPECT_EQ(std::pair(lod.materials[0].metallic, lod.materials[0].roughness), std::pair(0.5, 0.3));
    EXPECT_EQ(texel_at(decode_image(lod.images.at(0).bytes.view()), 0, 0), palette_color(0));
}

TEST(MaterialFix, SpecularGlossinessBecomesMetallicRoughness) {
    const Material gold = Shipped(ball_in(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34], "glossinessFactor": 0.75}}})"),
                                  Target::plain)
                              .lods[0]
                              .materials[0];
    EXPECT_FALSE(gold.diffuse);
    EXPECT_NEAR(gold.metallic, 1, 1e-6);
    EXPECT_NEAR(gold.base_color[1], 0.77, 1e-3);
    EXPECT_EQ(gold.roughness, 0.25);
}

TEST(Stance, AFigureOnItsBackIsNamedAndStoodUp) {
    Model model = figure();
    model.nodes[0].rest.rotation = Eigen::AngleAxisd(radians(90), Vec3::UnitX());
    EXPECT_THAT(Shipped(model).warnings("lies-down"), HasSubstr("+Z"));
    const Shipped stood(
        model,
        R"({"up": "+Z", "turn": 30, "ground": true, "height": 2, "addSockets": {"flag": {"offset": [0, 3, 0]}}})");
    EXPECT_THAT(stood.report.warnings, IsEmpty());
    const Box bounds = rest_bounds(stood.lods[0]);
    EXPECT_LT((bounds.center() - Vec3::UnitY()).norm(), 1e-3);
    const Json sockets = stood.workspace.sidecar("unit")["sockets"];
    EXPECT_NEAR(
        (std::atan2(sockets["hand_r"]["origin"][2].get<double>(), -sockets["hand_r"]["origin"][0].get<double>())),
        radians(30), 0.1);
    EXPECT_EQ(sockets["flag"]["origin"], Json({0, 3, 0}));
}

TEST(Stance, AUnitOfTwoCentimetresIsNamed) {
    EXPECT_THAT(Shipped(model_of(box(Vec3::Zero(), Vec3::Constant(0.02)))).warnings("tiny"), HasSubstr("2 cm"));
}

TEST(Inspect, ListsNodesOnRequest) {
    const Workspace w;
    const Path path = w.put("unit.glb", worm());
    EXPECT_THAT(inspect(path).assets.at(0).text, testing::Not(HasSubstr("(bone)")));
    EXPECT_THAT(inspect(path, true).assets.at(0).text, HasSubstr("  Spine (bone)"));
}

}  // namespace
}  // namespace shipshape::test
