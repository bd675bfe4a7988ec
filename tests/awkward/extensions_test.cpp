#include <gmock/gmock.h>

#include "support/models.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

/// Two walls that share a material, under one root.
Model house() {
    Model model;
    const int root = add_empty(model, "house");
    for (const double x : {0.0, 1.0}) add_mesh(model, "wall", box({x, 0.5, 0}, Vec3::Ones()), root);
    model.scenes = {{"", {root}}};
    return model;
}

Model flattened(const Model& model) {
    const Workspace w;
    w.put("shipshape.json", R"({"flatten": true, "tiers": [1024]})");
    w.put("house.glb", model);
    w.build();
    EXPECT_THAT(failed_rules(w.verify()), testing::IsEmpty());
    return w.lod("house");
}

TEST(NodeVisibility, WhatIsHiddenOrLiesUnderItIsNotInTheBounds) {
    Model model = house();
    const int shield = add_empty(model, "shield", 0);
    add_mesh(model, "bubble", ball(Vec3::Zero(), 9), shield);
    model.nodes[shield].carried.extensions = R"({"KHR_node_visibility":{"visible":false}})";
    const Workspace w;
    w.put("house.glb", model);
    w.build();
    EXPECT_EQ(w.sidecar("house")["bounds"]["max"], Json({1.5, 1, 0.5}));
}

TEST(Flatten, AColliderStillNamesItsOwnMesh) {
    Model model = house();
    model.meshes.push_back({.name = "collider", .primitives = {box(Vec3::Zero(), {3, 3, 3})}});
    model.meshes[1].name = "east";
    model.carried.extensions = R"({"OMI_physics_shape":{"shapes":[{"trimesh":{"mesh":2}},{"convex":{"mesh":1}}]}})";
    const Model lod = flattened(model);
    const Json shapes = from_json_text(lod.carried.extensions)["OMI_physics_shape"]["shapes"];
    EXPECT_EQ(lod.meshes.at(shapes[0]["trimesh"]["mesh"]).name, "collider");
    EXPECT_EQ(lod.meshes.at(shapes[1]["convex"]["mesh"]).name, "east");
    EXPECT_EQ(lod.meshes.size(), 3);
}

TEST(Flatten, ANodeThatAColliderNamesKeepsItsMesh) {
    Model model = house();
    add_mesh(model, "roof", box({0, 2, 0}, Vec3::Ones()), 0);
    model.nodes[0].carried.extensions = R"({"KHR_physics_rigid_bodies":{"collider":{"geometry":{"node":3}}}})";
    EXPECT_GE(flattened(model).nodes[3].mesh, 0);
}

TEST(Flatten, GodotsSingleRootIsKept) {
    Model model = house();
    model.is_single_root = true;
    EXPECT_TRUE(flattened(model).is_single_root);
}

}  // namespace
}  // namespace shipshape::test
