#include <fmt/format.h>
#include <gmock/gmock.h>

#include "shipshape/inspect.h"
#include "support/pictures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Model photo_ball() {
    Model model = model_of(ball(Vec3::Zero(), 0.5, 30));
    model.meshes[0].primitives[0].material = add_material(model, "photo", photo_picture(256, 256));
    return model;
}

TEST(Budget, BuildMeetsItWhereTheBoundsAllowAndVerifyFailsWhatIsOver) {
    const Workspace workspace;
    workspace.put("unit.glb", photo_ball());
    workspace.put("shipshape.json", R"({"tiers": [512]})");
    const std::uint64_t budget = workspace.build().assets.at(0).rungs.at(0).cost.bytes * 2 / 3;

    workspace.put("shipshape.json", fmt::format(R"({{"tiers": [512], "maxBytes": {{"512": {}}}}})", budget));
    EXPECT_THAT(failed_rules(workspace.verify(false)), ElementsAre("over-budget"));
    EXPECT_LE(workspace.build().assets.at(0).rungs.at(0).cost.bytes, budget);
    EXPECT_THAT(failed_rules(workspace.verify()), IsEmpty());

    workspace.put("shipshape.json", R"({"tiers": [512], "lods": {"512": {"maxBytes": 1000}}})");
    EXPECT_THAT(workspace.build().warnings, Contains(testing::Field(&Problem::rule, "over-budget")));
    EXPECT_THAT(failed_rules(workspace.verify()), ElementsAre("over-budget"));
}

TEST(Extras, InspectNamesHeavyOnesWithTheSettingThatDropsThem) {
    Model model = catapult();
    model.nodes[0].carried.extras = to_json_text({{"fbxSettings", std::string(9000, 'x')}, {"health", 40}});
    model.materials.push_back({.name = "wood", .extras = R"({"fbxShader":"phong"})"});
    const Workspace workspace;
    EXPECT_THAT(inspect(workspace.put("unit.glb", model)).assets.at(0).text,
                HasSubstr(R"("dropExtras": ["fbxSettings"])"));

    const Model lod = Shipped(model, R"({"dropExtras": ["fbx*"]})").lods[3];
    EXPECT_EQ(lod.nodes[0].carried.extras, R"({"health":40})");
    EXPECT_THAT(lod.materials.back().extras, IsEmpty());
}

}  // namespace
}  // namespace shipshape::test
