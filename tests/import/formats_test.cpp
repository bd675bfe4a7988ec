#include <gmock/gmock.h>

#include "base/text.h"
#include "gltf/glb.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "image/png.h"
#include "import/open_model.h"
#include "shipshape/inspect.h"
#include "support/downloads.h"
#include "support/figures.h"
#include "support/pictures.h"
#include "support/shipped.h"
#include "support/sightings.h"

namespace shipshape::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

LoadedModel opened(const Workspace& w, const std::string& name) {
    return read_model(open_model(w.src / name, w.src));
}

std::string png_text(const Pixels& pixels) {
    return std::string(text_of(encode_png(pixels)));
}

std::string glb_text(const Model& model) {
    return std::string(text_of(write_glb(model)));
}

Model figure_that(const std::string& clip, double speed = 0.8) {
    Model model = figure();
    model.clips.push_back(stride(model, clip, speed, false));
    return model;
}

std::vector<std::string> built_ids(const BuildReport& report) {
    std::vector<std::string> ids;
    ids.reserve(report.assets.size());
    for (const AssetReport& asset : report.assets) ids.push_back(asset.id);
    return ids;
}

auto has_remedy(const std::string& text) {
    return Contains(testing::Field(&Problem::remedy, HasSubstr(text)));
}

TEST(Fbx, KeepsPivotsStepsShapesAndProperties) {
    const Workspace w;
    w.put("arm.fbx", turning_arm_fbx());
    const Model model = opened(w, "arm.fbx").model;
    const int arm = node_named(model, "arm_lift");
    EXPECT_LT((rest_world_pose(model).world[arm].translation() - Vec3(1, 0, 0)).norm(), 1e-6);
    EXPECT_LT((rest_bounds(model).max() - Vec3(2, 0.575, 0)).norm(), 1e-6);
    EXPECT_EQ(model.nodes[arm].carried.extras, R"({"damage":7})");
    EXPECT_THAT(model.meshes.at(0).morph_names, ElementsAre("smile"));

    EXPECT_LT((node_bounds(model, stance_in(model, 0, 0.499), arm).max() - Vec3(2, 0.65, 0)).norm(), 1e-3);
    EXPECT_LT((node_bounds(model, stance_in(model, 0, 0.5), arm).min() - Vec3(1, 0, -1)).norm(), 1e-6);
    EXPECT_NEAR(stance_in(model, 0, 1).weights[arm].at(0), 1, 1e-6);
    EXPECT_EQ(std::ranges::find(model.clips[0].tracks, Channel::rotation, &Track::channel)->interpolation,
              Interpolation::step);

    w.put("cut.fbx", turning_arm_fbx().substr(0, 620));
    EXPECT_THAT([&] { opened(w, "cut.fbx"); }, ThrowsMessage<Error>(HasSubstr("truncated or damaged")));
}

TEST(Obj, FindsATextureThatWasMovedAndConvertedAndPutsItUpright) {
    const Workspace w;
    w.put("source/quad.obj", "\xEF\xBB\xBF" + replaced(quad_obj, "\n", "\r\n"));
    w.put("source/Quad.MTL", "newmtl paint\nKd 0.1 0.1 0.1\nd 0.5\nPm 1\nPr 0.25\nmap_Kd C:\\art\\Old Wood.tga\n");
    w.put("textures/Old_Wood.png", png_text(palette_picture(8, 8, 1, 2)));
    const LoadedModel loaded = opened(w, "source/quad.obj");
    EXPECT_THAT(loaded.warnings, IsEmpty());
    const Material& paint = loaded.model.materials.at(0);
    EXPECT_THAT(paint.base_color, ElementsAre(1, 1, 1, 0.5));
    EXPECT_EQ(std::tuple(paint.alpha_mode, paint.metallic, paint.roughness), std::tuple(AlphaMode::blend, 1, 0.25));
    EXPECT_EQ(look_along(loaded.model, -Vec3::UnitZ(), {0.5, 0.9, 0}, 0.01, 1).at(0).texel, palette_color(0));

    std::filesystem::remove(w.src / "textures/Old_Wood.png");
    EXPECT_THAT(opened(w, "source/quad.obj").warnings, has_remedy("beside the model as Old Wood.png"));
}

TEST(Obj, LinesMayEndInACarriageReturnAlone) {
    const Workspace w;
    w.put("quad.obj", replaced(quad_obj, "\n", "\r"));
    w.put("quad.mtl", "newmtl paint\rPr 0.25\r");
    EXPECT_EQ(opened(w, "quad.obj").model.materials.at(0).roughness, 0.25);
}

TEST(Obj, VertexColoursBecomeLinear) {
    const Workspace w;
    w.put("scan.obj", "v 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1 0.5 0\nf 1 2 3\n");
    const Model model = opened(w, "scan.obj").model;
    EXPECT_NEAR(find(model.meshes.at(0).primitives.at(0).attributes, "COLOR_0")->at(0)[1], 0.214, 0.001);
    EXPECT_THAT(model.materials.at(0).base_color, testing::Each(1));
}

TEST(Vrm, GivesItsBoneMapAndItsFacing) {
    const Workspace w;
    Model model = figure();
    Json document = document_of(Blob(write_glb(model)));
    const std::map<std::string, std::string> bones{
        {"UpperArm", "Arm"}, {"LowerArm", "ForeArm"}, {"Hand", "Hand"}, {"UpperLeg", "UpLeg"}, {"LowerLeg", "Leg"}};
    for (const auto& [side, own_side] : {std::pair{"left", "Left"}, {"right", "Right"}}) {
        for (const auto& [name, own] : bones)
            document["extensions"]["VRM"]["humanoid"]["humanBones"].push_back(
                {{"bone", side + name},
                 {"node", node_named(model, std::string("mixamorig:").append(own_side).append(own))}});
    }
    for (std::size_t node = 0; node < model.nodes.size(); ++node)
        document["nodes"][node]["name"] = "n" + std::to_string(node);
    w.put("avatar.vrm", text_of(join_glb(to_json_text(document), split_glb(Blob(write_glb(model))).binary.view())));
    EXPECT_THAT(w.build().warnings, ElementsAre(testing::Field(&Problem::rule, "vrm-left-out")));
    const Json hand = w.sidecar("avatar")["sockets"]["hand_r"];
    EXPECT_EQ(hand["node"], node_named(model, "mixamorig:RightHand"));
    EXPECT_GT(hand["origin"][0], 0.3);
}

TEST(Zip, ACharacterAndItsClipsBecomeOneUnit) {
    const Workspace w;
    w.put("knight.zip", zip_of({{"k/Knight_Walking.glb", glb_text(figure_that("mixamo.com"))},
                                {"k/Knight_Running.glb", glb_text(figure_that("mixamo.com", 1.0))},
                                {"k/Knight_Dance.glb", glb_text(figure_that("mixamo.com", 0.1))},
                                {"__MACOSX/k/._Knight_Walking.glb", "junk"}}));
    EXPECT_THAT(w.build().warnings,
                Contains(testing::Field(&Problem::message, AllOf(HasSubstr("left out"), HasSubstr("Knight_Dance")))));
    EXPECT_NEAR(w.sidecar("knight")["clips"]["walk"][0]["speed"], 0.8, 0.02);
    EXPECT_NEAR(w.sidecar("knight")["clips"]["run"][0]["speed"], 1.0, 0.05);
    EXPECT_THAT(failed_rules(w.verify()), IsEmpty());
}

TEST(Zip, ANestedSourceFindsTheTexturesBesideIt) {
    const Workspace w;
    w.put(
        "shop.zip",
        zip_of({{"source/quad.zip", zip_of({{"quad.obj", quad_obj}, {"quad.mtl", "newmtl paint\nmap_Kd wood.jpg\n"}})},
                {"textures/wood.png", png_text(photo_picture(8, 8))}}));
    EXPECT_EQ(opened(w, "shop.zip").model.images.size(), 1U);
}

TEST(Zip, RefusesWhatWouldLeaveItOrOutgrowItAndNamesItsOwnEntries) {
    const Workspace w;
    const auto refusal = [&](const std::string& bytes) {
        w.put("bad.zip", bytes);
        return to_text(attempt("", [&] { opened(w, "bad.zip"); }).value_or(Problem()));
    };
    for (const char* name : {"../quad.obj", R"(a\..\..\quad.obj)", "C:/quad.obj"})
        EXPECT_THAT(refusal(zip_of({{name, quad_obj}})), HasSubstr("outside the archive"));
    std::string nested = quad_obj;
    for (int depth = 0; depth < 4; ++depth) nested = zip_of({{depth == 0 ? "quad.obj" : "more.zip", nested}});
    EXPECT_THAT(refusal(nested), HasSubstr("more than 3 deep"));
    std::string swollen = zip_of({{"quad.obj", quad_obj}});
    swollen[swollen.rfind("PK\x01\x02") + 27] = 0x70;
    EXPECT_THAT(refusal(swollen), HasSubstr("unpacks to more than"));
    EXPECT_THAT(refusal(zip_of({{"quad.obj", quad_obj}}).substr(0, 60)), HasSubstr("truncated"));
    EXPECT_THAT(refusal(zip_of({{"in/tank.glb", "glTF"}})), HasSubstr("bad.zip/in/tank.glb"));
}

TEST(OtherFormats, WaitForASettingBesideGltfAndLoseToAGlbOfTheirName) {
    const Workspace w;
    w.put("arm.fbx", turning_arm_fbx());
    EXPECT_THAT(built_ids(w.build()), ElementsAre("arm"));

    w.put("cart.glb", catapult());
    w.put("cart.fbx", turning_arm_fbx());
    const BuildReport beside = w.build();
    EXPECT_THAT(built_ids(beside), ElementsAre("cart"));
    EXPECT_THAT(beside.warnings, has_remedy(R"("import": true)"));

    w.put("shipshape.json", R"({"import": true})");
    EXPECT_THAT(built_ids(w.build()), ElementsAre("arm", "cart"));
    EXPECT_EQ(w.manifest().assets.at("cart").source_path, "cart.glb");
}

TEST(OtherFormats, AFolderOfClipsIsNamedWithItsSettingAndTakesALibrary) {
    const Workspace w;
    w.put("elf/Animation_Idle_withSkin.glb", figure_that("Idle", 0));
    w.put("elf/Animation_Walking_withSkin.glb", figure_that("Walking"));
    EXPECT_THAT(w.build().warnings, has_remedy(R"("assets": { "elf": { "merge": true } })"));

    w.put("moves/Attack.glb", figure_that("Attack", 0.3));
    w.put("shipshape.json", R"({"assets": {"elf": {"merge": {"src": ["moves"]}}}})");
    EXPECT_THAT(built_ids(w.build()), ElementsAre("elf"));
    EXPECT_EQ(w.sidecar("elf")["clips"].size(), 3U);

    w.put("moves/Attack.glb", figure_that("Attack", 0.4));
    EXPECT_THAT(failed_rules(w.verify(false)), ElementsAre("stale"));
}

}  // namespace
}  // namespace shipshape::test
