#include "shipshape/inspect.h"

#include <gmock/gmock.h>

#include "image/png.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

Json inspected(const Workspace& workspace) {
    return Json::parse(inspect(workspace.src).assets.at(0).json);
}

std::vector<std::string> warned_rules(const Workspace& workspace) {
    std::vector<std::string> rules;
    for (const Json& warning : inspected(workspace).value("warnings", Json())) rules.push_back(warning["rule"]);
    return rules;
}

std::vector<std::string> warned_rules(const Model& model, const std::string& file = "unit.glb",
                                      std::string_view settings = "{}") {
    const Workspace workspace;
    workspace.put(file, model);
    workspace.put("shipshape.json", settings);
    return warned_rules(workspace);
}

Model crate(const Vec3& center = {0, 0.5, 0}, double side_m = 1) {
    return model_of(box(center, Vec3::Constant(side_m)));
}

/// Saves what a message says to add to the settings, as a user would.
void paste(const Workspace& workspace, const std::string& advice, const std::string& key) {
    workspace.put("shipshape.json", "{" + advice.substr(advice.find('"' + key + '"')) + "}");
}

TEST(Inspect, ASoundModelGetsNoWarning) {
    EXPECT_THAT(warned_rules(crate()), IsEmpty());
    EXPECT_THAT(warned_rules(model_of(ball({0, 1, 0}, 1))), IsEmpty());
}

TEST(Inspect, WarnsOfPlacementAndUnits) {
    EXPECT_THAT(warned_rules(crate({0, 0.7, 0})), ElementsAre("off-ground"));
    EXPECT_THAT(warned_rules(crate({0, 0, 0})), ElementsAre("off-ground"));
    EXPECT_THAT(warned_rules(crate({0, 0.5, 1})), ElementsAre("off-centre"));
    EXPECT_THAT(warned_rules(crate({0, 90, 0}, 180)), ElementsAre("centimetres"));
    EXPECT_THAT(warned_rules(crate({0, 10, 0}, 20)), IsEmpty());
}

TEST(Inspect, WarnsJustPastTheBudgets) {
    EXPECT_THAT(warned_rules(crate(), "unit.glb", R"({"maxTriangles":11})"), ElementsAre("many-triangles"));
    EXPECT_THAT(warned_rules(crate(), "unit.glb", R"({"maxTriangles":12})"), IsEmpty());
    Model model = crate();
    model.textures.push_back({.image = 0});
    model.images = {{.bytes = Blob(encode_png(blank_pixels(4, 1025)))}};
    EXPECT_THAT(warned_rules(model), ElementsAre("large-textures"));
    model.images = {{.bytes = Blob(encode_png(blank_pixels(4, 1024)))}};
    EXPECT_THAT(warned_rules(model), IsEmpty());
}

TEST(Inspect, WarnsOfOpenAndNonManifoldEdges) {
    Model open = crate();
    open.meshes[0].primitives[0].indices.resize(33);
    EXPECT_THAT(warned_rules(open), ElementsAre("open-edges"));
    Model crowded = crate();
    crowded.meshes[0].primitives.push_back(crowded.meshes[0].primitives[0]);
    EXPECT_THAT(warned_rules(crowded), ElementsAre("open-edges"));
}

TEST(Inspect, WarnsOfMissingClipsUnlessTheUnitIsRigid) {
    Model model = worm();
    EXPECT_THAT(warned_rules(model), Contains("missing-clips"));
    EXPECT_THAT(warned_rules(model, "siege_ram.glb"), Not(Contains("missing-clips")));
    for (const char* name : {"Attack", "Death"}) model.clips.push_back({name, model.clips[0].tracks});
    EXPECT_THAT(warned_rules(model), Not(Contains("missing-clips")));
}

TEST(Inspect, WarnsWhenTheTwoFilesOfAUnitDisagreeOnBones) {
    const Workspace workspace;
    Model character = worm();
    character.clips.clear();
    workspace.put("worm/character.glb", character);
    Model animations = worm();
    animations.meshes.clear();
    animations.nodes[3].mesh = animations.nodes[3].skin = -1;
    workspace.put("worm/animations.glb", animations);
    EXPECT_THAT(warned_rules(workspace), Not(Contains("bones-differ")));
    animations.nodes[1].rest.translation.y() = 1.2;
    workspace.put("worm/animations.glb", animations);
    EXPECT_THAT(warned_rules(workspace), Contains("bones-differ"));
}

TEST(Inspect, WarnsOfAPartThatHoldsItsOwnMesh) {
    Model model = model_of(box({0, 0.1, 0}, {1, 0.2, 1}));
    model.nodes[0].name = "rotor";
    EXPECT_THAT(warned_rules(model), ElementsAre("source-mesh-on-pivot"));
}

TEST(Inspect, TheSettingForALikelyPartMakesItOne) {
    for (const auto& [name, axis] : {std::pair{"car_wheel_front", Json{1, 0, 0}}, {"Propellers_Cube", Json{0, 0, 1}}}) {
        const Workspace workspace;
        Model model;
        const Vec3 disc = Vec3::Ones() - 0.8 * Vec3(axis.get<std::array<double, 3>>().data());
        add_mesh(model, "shape", box(Vec3::Zero(), disc), add_empty(model, name, -1, {0, 0.5, 0}));
        workspace.put("unit.glb", model);
        ASSERT_THAT(warned_rules(workspace), ElementsAre("likely-part"));
        paste(workspace, inspected(workspace)["warnings"][0]["remedy"], "parts");
        EXPECT_THAT(warned_rules(workspace), IsEmpty());
        EXPECT_EQ(inspected(workspace)["parts"][0]["axis"], axis);
    }
}

TEST(Inspect, TheSettingForAChildThatWouldTurnTwiceLeavesOnePart) {
    const Workspace workspace;
    Model model;
    add_mesh(model, "rotor_top.001", box({0, 0.1, 0}, {1, 0.2, 1}), add_empty(model, "rotor_top"));
    workspace.put("unit.glb", model);
    ASSERT_EQ(warned_rules(workspace).at(0), "turns-twice");
    paste(workspace, inspected(workspace)["warnings"][0]["remedy"], "parts");
    EXPECT_THAT(warned_rules(workspace), IsEmpty());
    EXPECT_EQ(inspected(workspace)["parts"].size(), 1);
}

TEST(Inspect, TheSettingForAnUnsettledClipSettlesIt) {
    for (const char* name : {"Jump_\"Idle\"", "Dance", ""}) {
        const Workspace workspace;
        Model model = worm();
        model.clips[1].name = name;
        workspace.put("unit.glb", model);
        std::string setting = inspected(workspace)["unsettledClips"].at(0)["setting"];
        if (const std::size_t blank = setting.find("STATE"); blank != std::string::npos)
            setting.replace(blank, 5, "hop");
        paste(workspace, setting, "clips");
        EXPECT_EQ(inspected(workspace)["unsettledClips"].size(), 0);
        EXPECT_EQ(inspected(workspace)["clips"]["hop"][0]["name"], name);
    }
}

TEST(Inspect, PrintsTheKeysOfTheSidecar) {
    for (const Model& model : {catapult(), worm()}) {
        const Shipped shipped(model);
        const Json sidecar = shipped.workspace.sidecar("unit");
        const Json printed = inspected(shipped.workspace);
        for (const auto& [key, value] : sidecar.items()) EXPECT_EQ(printed.at(key), value) << key;
    }
}

}  // namespace
}  // namespace shipshape::test
