#include <gmock/gmock.h>

#include "gltf/material_json.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EachTarget : public testing::TestWithParam<Target> {};

std::string target_name(const testing::TestParamInfo<Target>& target) {
    return std::array{"web", "godot", "plain"}.at(target.index);
}
INSTANTIATE_TEST_SUITE_P(AwkwardNodes, EachTarget, testing::ValuesIn(all_targets), target_name);

/// Negative when the triangles wind inward.
double signed_volume(const Surface& surface) {
    double volume = 0;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        volume += surface.corners(i)[0].dot(surface.area_normal(i)) / 6;
    }
    return volume;
}

TEST_P(EachTarget, AMeshOfSeveralNodesStaysSharedAndEveryCopyInPlace) {
    Model model = model_of(ball({0.1, 0.2, 0.3}, 0.5, 6));
    for (const double scale : {0.1, 7.0}) {
        const int copy = add_empty(model, "copy", -1, {3 * scale, 0, 1});
        model.nodes[copy].mesh = 0;
        model.nodes[copy].rest.scale *= scale;
    }
    const Shipped shipped(model, GetParam());
    for (const Model& lod : shipped.lods) EXPECT_EQ(lod.meshes.size(), 1);
    for (int node = 0; node < 3; ++node) {
        EXPECT_LT(sampled_distance(drawn(model, node), drawn(shipped.lods[0], node)), 2e-4 * model_size_m(model));
    }
}

TEST_P(EachTarget, GpuInstancesStaySharedAndInPlace) {
    Model model = model_of(box({0, 0.5, 0}, Vec3::Ones()));
    model.nodes[0].rest.translation = {0, 0, 5};
    const float half = std::sqrt(0.5F);
    set_attribute(model.nodes[0].instances, "TRANSLATION", 3, {0, 0, 0, 10, 0, 0});
    set_attribute(model.nodes[0].instances, "ROTATION", 4, {0, 0, 0, 1, 0, 0, half, half});
    set_attribute(model.nodes[0].instances, "SCALE", 3, {1, 1, 1, -1, 3, 1});
    Model expected = model_of(box({0, 0.5, 5}, Vec3::Ones()));
    add_mesh(expected, "turned", box({8.5, 0, 5}, {3, 1, 1}));
    const Shipped shipped(model, GetParam());
    EXPECT_EQ(shipped.lods[0].meshes.size(), 1);
    EXPECT_EQ(shipped.lods[0].nodes[0].instances.empty(), GetParam() != Target::web);
    EXPECT_LT(sampled_distance(drawn(expected), drawn(shipped.lods[0])), 2e-3);
}

TEST_P(EachTarget, MirroredAndSquashedNodesKeepTheirPictureWindingAndPivot) {
    Model model;
    const int parent = add_empty(model, "rig", -1, {1, 0, 0});
    model.nodes[parent].rest.scale = {-2, 0.5, 3};
    const int rotor = add_mesh(model, "rotor", box(Vec3::Zero(), {2, 1, 2}), parent);
    model.nodes[rotor].matrix = {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 4, 1, 1};
    const Shipped shipped(model, GetParam());
    const Model& lod = shipped.lods[0];
    EXPECT_EQ(lod.nodes[rotor].matrix, model.nodes[rotor].matrix);
    EXPECT_LT(sampled_distance(drawn(lod), drawn(model_of(box({-1, 2, 3}, {4, 0.5, 6})))), 1e-3);
    EXPECT_NEAR(signed_volume(drawn(lod)), -12, 0.01);
    EXPECT_EQ(shipped.workspace.sidecar("unit")["parts"][0]["origin"], Json({-1, 2, 3}));
}

TEST_P(EachTarget, APartBecomesAnEmptyPivotWhoseMorphsStillPlay) {
    Model model = catapult();
    const int arm = node_named(model, "arm_throw");
    Primitive& beam = model.meshes[model.nodes[arm].mesh].primitives[0];
    beam.morphs = {{beam.positions()}};
    model.clips.push_back({"Swell", {track(arm, Channel::weights, {0, 1}, {0, 1})}});
    model.clips.push_back({"Pulse", {track(-1, Channel::pointer, {0, 1}, {0, 1})}});
    model.clips[1].tracks[0].pointer = "/nodes/1/weights/0";
    const Model lod = Shipped(model, GetParam()).lods[0];
    EXPECT_EQ(lod.nodes[arm].mesh, -1);
    EXPECT_THAT(lod.nodes[arm].children, ElementsAre(node_named(lod, "geo_arm_throw")));
    EXPECT_LT(sampled_distance(drawn(lod, stance_in(lod, 0, 1), arm), drawn(model_of(box({0, 2, 0}, {0.2, 2, 0.2})))),
              1e-3);
    EXPECT_EQ(lod.clips[1].tracks[0].pointer, "/nodes/3/weights/0");
}

TEST_P(EachTarget, OddAndRepeatedNamesAreKeptInOrder) {
    const std::vector<std::string> names{"a", "a", "", "", "rig:Hand.L/tip", "épée 剣", R"( "quoted"\)"};
    Model model = model_of(ball(Vec3::Zero(), 1, 4));
    for (const std::string& name : names) add_empty(model, name, 0, Vec3::UnitX() * model.nodes.size());
    std::ranges::reverse(model.nodes[0].children);
    const Model lod = Shipped(model, GetParam()).lods[3];
    EXPECT_EQ(lod.nodes[0].children, model.nodes[0].children);
    for (std::size_t i = 0; i < names.size(); ++i) {
        EXPECT_EQ(lod.nodes[i + 1].name, names[i]);
        EXPECT_EQ(lod.nodes[i + 1].rest.translation.x(), i + 1);
    }
}

TEST_P(EachTarget, ExtrasAreKeptEverywhere) {
    Model model = worm();
    const std::string extras = R"({"big":9007199254740993,"list":[1.5,null,"é"]})";
    model.materials.push_back(read_material(Field(Json::parse(R"({"name":"Skin","extras":)" + extras + "}"), ""), 0));
    model.meshes[0].primitives[0].material = 0;
    model.copyright = "© Someone";
    for (Carried* carried :
         {&model.nodes[2].carried, &model.meshes[0].carried, &model.meshes[0].primitives[0].carried,
          &model.scenes[0].carried, &model.skins[0].carried, &model.clips[0].carried, &model.carried, &model.asset}) {
        carried->extras = extras;
    }
    model.nodes[1].carried.extras = "[7]";
    model.clips[0].tracks[0].extras = model.clips[0].tracks[0].sampler_extras = extras;
    const Model lod = Shipped(model, GetParam()).lods[3];
    EXPECT_THAT(
        (std::vector{lod.nodes[2].carried.extras, lod.meshes[0].carried.extras,
                     lod.meshes[0].primitives[0].carried.extras, lod.scenes[0].carried.extras,
                     lod.skins[0].carried.extras, lod.clips[0].carried.extras, lod.carried.extras, lod.asset.extras,
                     lod.materials[0].extras, lod.clips[0].tracks[0].extras, lod.clips[0].tracks[0].sampler_extras}),
        testing::Each(extras));
    EXPECT_EQ(lod.nodes[1].carried.extras, "[7]");
    EXPECT_EQ(lod.copyright, model.copyright);
}

TEST_P(EachTarget, CamerasLightsVariantsAndAnimatedPropertiesAreKept) {
    Model model = model_of(ball(Vec3::Zero(), 1, 6));
    model.cameras = {R"({"type":"perspective","perspective":{"yfov":0.7,"znear":0.1}})"};
    model.carried.extensions = R"({"KHR_lights_punctual":{"lights":[{"type":"point","intensity":40}]},
                                   "KHR_materials_variants":{"variants":[{"name":"Red"}]}})";
    const int lamp = add_empty(model, "lamp", -1, {0, 3, 0});
    model.nodes[lamp].camera = 0;
    model.nodes[lamp].carried.extensions = R"({"KHR_lights_punctual":{"light":0}})";
    model.materials = {
        read_material(Field(Json::parse(R"({"name":"Plain"})"), ""), 0),
        read_material(Field(Json::parse(R"({"name":"Red","extensions":{"KHR_materials_ior":{"ior":1.3}}})"), ""), 0)};
    Primitive& primitive = model.meshes[0].primitives[0];
    primitive.material = 0;
    primitive.carried.extensions = R"({"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}})";
    model.clips.push_back({"Glow", {track(-1, Channel::pointer, {0, 2}, {0, 0, 0, 1, 0.5, 0})}});
    model.clips[0].tracks[0].pointer = "/materials/1/emissiveFactor";

    const Shipped shipped(model, GetParam());
    const Json before = document_of(read_file(shipped.workspace.src / "unit.glb"));
    const Json after = shipped.document();
    for (const char* path : {"/cameras", "/extensions", "/nodes", "/materials", "/meshes/0/primitives/0/extensions",
                             "/animations/0/channels"}) {
        EXPECT_EQ(after.at(Json::json_pointer(path)), before.at(Json::json_pointer(path))) << path;
    }
    EXPECT_EQ(shipped.lods[3].clips[0].tracks[0].keys.values, model.clips[0].tracks[0].keys.values);
    EXPECT_THAT(after["extensionsUsed"].dump(), HasSubstr("KHR_animation_pointer"));
}

TEST_P(EachTarget, OnlyTheWebTargetRequiresExtensionsForItsGeometry) {
    const Json required = Shipped(worm(), GetParam()).document().value("extensionsRequired", Json::array());
    EXPECT_EQ(required, GetParam() == Target::web ? Json::array({"EXT_meshopt_compression", "KHR_mesh_quantization"})
                                                  : Json::array());
}

TEST(AwkwardScenes, SeveralScenesAreKeptAndTheDefaultOneGivesTheBounds) {
    Model model = model_of(box({0, 9, 0}, Vec3::Ones()));
    const int other = add_mesh(model, "other", box({0, 1, 0}, {2, 2, 2}));
    model.scenes = {{"First", {0}}, {"Second", {other}}};
    model.scene = 1;
    const Shipped shipped(model);
    EXPECT_EQ(shipped.document()["scenes"],
              Json::parse(R"([{"name":"First","nodes":[0]},{"name":"Second","nodes":[1]}])"));
    EXPECT_EQ(shipped.lods[3].scene, 1);
    EXPECT_EQ(shipped.workspace.sidecar("unit")["bounds"]["max"], Json({1, 2, 1}));
}

TEST(AwkwardScenes, AModelWithNoSceneIsGivenOneThatShowsIt) {
    Model model = catapult();
    model.scenes.clear();
    model.scene = -1;
    EXPECT_THAT(Shipped(model).lods[0].scenes.at(0).roots, ElementsAre(0));
}

TEST(AwkwardScenes, AnEmptyMeshIsLeftOutAndItsNodeKept) {
    Model model = catapult();
    model.meshes[0].primitives.clear();
    const Shipped shipped(model);
    EXPECT_EQ(shipped.lods[0].nodes[0].name, "body");
    EXPECT_EQ(drawn_triangles(shipped.lods[0]), 12);
    EXPECT_THAT(shipped.warnings("mended"), HasSubstr("nothing to draw"));
}

TEST(AwkwardScenes, AModelOfOnlyEmptyNodesBuilds) {
    Model model;
    add_empty(model, "muzzle", add_empty(model, "root"), {0, 1, 0});
    EXPECT_EQ(Shipped(model).workspace.sidecar("unit")["sockets"]["muzzle"]["node"], 1);
}

TEST(AwkwardScenes, ANodeThatIsScaledToNothingUntilAClipGrowsItKeepsItsMesh) {
    Model model = model_of(box(Vec3::Zero(), Vec3::Ones()));
    const int flash = add_mesh(model, "flash", ball(Vec3::Zero(), 0.5, 10), -1, {0, 1, 0});
    model.nodes[flash].rest.scale.setZero();
    model.clips.push_back({"Attack", {track(flash, Channel::scale, {0, 1}, {0, 0, 0, 1, 1, 1})}});
    const Model lod = Shipped(model).lods[3];
    EXPECT_LT(sampled_distance(drawn(lod, stance_in(lod, 0, 1), flash), drawn(model_of(ball({0, 1, 0}, 0.5, 10)))),
              tier_bounds[3] * model_size_m(model));
}

}  // namespace
}  // namespace shipshape::test
