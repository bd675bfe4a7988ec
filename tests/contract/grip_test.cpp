#include "contract/grip.h"

#include <random>

#include <gmock/gmock.h>

#include "contract/unit.h"
#include "support/figures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

/// Boxes, each a centre and a size.
Model boxes_model(const std::vector<std::array<double, 6>>& boxes) {
    Model model;
    const int root = add_empty(model, "weapon");
    for (const auto& [x, y, z, width, height, depth] : boxes)
        add_mesh(model, "piece", box({x, y, z}, {width, height, depth}), root);
    return model;
}

Model box_sword() {
    return boxes_model({{0, 0.08, 0, 0.03, 0.16, 0.03}, {0, 0.18, 0, 0.24, 0.04, 0.05}, {0, 0.6, 0, 0.08, 0.8, 0.02}});
}

Model box_bow() {
    std::vector<std::array<double, 6>> boxes{{0, 0.5, 0, 0.004, 1, 0.004}};
    for (int i = 0; i < 20; ++i)
        boxes.push_back({0.2 * std::sin(radians(9 * (i + 0.5))), (i + 0.5) / 20, 0, 0.04, 0.05, 0.04});
    return boxes_model(boxes);
}

struct KnownWeapon {
    const char* name;
    Model model;
    Vec3 grip;
    Vec3 tip;
    Vec3 thumb;
    bool shoots = false;
};

std::vector<KnownWeapon> known_weapons() {
    return {{"sword", box_sword(), {0, 0.09, 0}, {0, 1, 0}, Vec3::UnitY()},
            {"axe",
             boxes_model({{0, 0.5, 0, 0.04, 1, 0.04}, {0.1, 0.87, 0, 0.26, 0.2, 0.04}}),
             {0, 0.22, 0},
             {0, 1, 0},
             Vec3::UnitY()},
            {"spear",
             boxes_model({{0, 0.43, 0, 0.02, 0.86, 0.02}, {0, 0.93, 0, 0.06, 0.14, 0.01}}),
             {0, 0.4, 0},
             {0, 1, 0},
             Vec3::UnitY()},
            {"pistol",
             boxes_model({{0.5, 0.55, 0, 1, 0.18, 0.12}, {0.15, 0.23, 0, 0.22, 0.46, 0.11}}),
             {0.15, 0.22, 0},
             {1, 0.55, 0},
             Vec3::UnitY(),
             true},
            {"rifle",
             boxes_model({{0.75, 0.2, 0, 0.5, 0.03, 0.03},
                          {0.4, 0.18, 0, 0.3, 0.1, 0.05},
                          {0.12, 0.15, 0, 0.26, 0.14, 0.04},
                          {0.33, 0.07, 0, 0.05, 0.14, 0.04}}),
             {0.32, 0.08, 0},
             {1, 0.2, 0},
             Vec3::UnitY(),
             true},
            {"bow", box_bow(), {0.2, 0.5, 0}, {0.22, 0.5, 0}, Vec3::UnitY(), true}};
}

TEST(Grip, IsFoundOnEachKindOfWeaponHoweverItLies) {
    std::mt19937 random(24);
    std::uniform_real_distribution<double> spread(-3, 3);
    for (KnownWeapon& weapon : known_weapons()) {
        for (int round = 0; round < 12; ++round) {
            // A gun is known by lying level.
            const Vec3 axis = weapon.shoots ? Vec3::UnitY() : Vec3::Unit(round % 3);
            const Trs place{Vec3(spread(random), spread(random), spread(random)),
                            Quat(Eigen::AngleAxisd(radians(30 * (round - (round % 3))), axis)),
                            Vec3::Constant(std::exp(spread(random)))};
            weapon.model.nodes[0].rest = place;
            const Grip grip = find_grip(weapon.model).value_or(Grip{Vec3::Constant(99)});
            const Affine back = to_matrix(place).inverse();
            EXPECT_LT((back * grip.origin - weapon.grip).norm(), 0.05)
                << weapon.name << round << ": " << (back * grip.origin).transpose();
            EXPECT_LT((back * grip.tip - weapon.tip).norm(), 0.05) << weapon.name << round;
            EXPECT_LT(angle_deg(grip.rotation * Vec3::UnitY(), place.rotation * weapon.thumb), 3)
                << weapon.name << round;
            EXPECT_EQ(grip.shoots, weapon.shoots) << weapon.name << round;
        }
    }
}

TEST(Grip, IsANodeOfThatNameAndNeverOnAStoutThing) {
    Model crate = boxes_model({{0, 0, 0, 1, 1, 2}});
    EXPECT_FALSE(find_grip(crate));
    add_empty(crate, "Grip", 0, {0, 0, -0.9});
    const Grip grip = find_grip(crate).value_or(Grip());
    EXPECT_EQ(grip.origin, Vec3(0, 0, -0.9));
    EXPECT_TRUE(grip.shoots);
}

TEST(Attach, PutsTheGripInThePalmAndTheTipAheadWhateverTheRigsAxesAndUnits) {
    for (const FigureShape& shape : {FigureShape(), FigureShape{.arm_droop_deg = 45, .unit_m = 0.01, .roll_deg = 37}}) {
        const Workspace space;
        space.put("hero.glb", figure(shape));
        space.put("arms/sword.glb", box_sword());
        space.put("shipshape.json", R"({"tiers": [1024], "attach": {"hand_r": "arms/sword.glb"}})");
        ASSERT_THAT(space.build().errors, testing::IsEmpty());
        EXPECT_THAT(failed_rules(space.verify()), testing::IsEmpty());
        const Json sidecar = space.sidecar("hero");
        const auto point = [&](const char* pointer) {
            return Vec3(sidecar.at(Json::json_pointer(pointer)).get<std::vector<double>>().data());
        };
        EXPECT_LT((point("/palms/hand_r/origin") - point("/sockets/hand_r/origin")).norm(), 0.1);
        EXPECT_LT((point("/sockets/weapon_tip/origin") - point("/palms/hand_r/origin") - Vec3(0, 0, 0.91)).norm(),
                  0.03);
        const Model lod = space.lod("hero");
        EXPECT_EQ(lod.nodes[node_named(lod, "sword")].parent, node_named(lod, "mixamorig:RightHand"));
        EXPECT_NEAR(rest_bounds(lod).max().z(), point("/sockets/weapon_tip/origin").z(), 0.01);
        EXPECT_LT(point("/bounds/max").z(), 0.5);

        Model longer = box_sword();
        longer.nodes[0].rest.scale *= 1.5;
        space.put("arms/sword.glb", longer);
        space.build();
        EXPECT_GT(rest_bounds(space.lod("hero")).max().z(), rest_bounds(lod).max().z() + 0.4);
    }
}

TEST(Attach, NamesAMissingModelOrSocket) {
    const Workspace space;
    space.put("hero.glb", figure());
    space.put("sword.glb", box_sword());
    for (const auto& [attach, text] :
         {std::pair(R"({"hand_r": "swrd.glb"})", "swrd.glb"), {R"({"tail": "sword.glb"})", "use one of muzzle"}}) {
        space.put("shipshape.json", std::string(R"({"tiers": [128], "assets": {"hero": {"attach": )") + attach + "}}}");
        const BuildReport report = space.build();
        ASSERT_EQ(report.errors.size(), 1);
        EXPECT_THAT(to_text(report.errors[0]), testing::HasSubstr(text));
    }
}

}  // namespace
}  // namespace shipshape::test
