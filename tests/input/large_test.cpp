// Each model is large in one way, so that work which grew with its square would run into the cap on processor time.
#include <gmock/gmock.h>

#include "support/document.h"
#include "support/models.h"
#include "support/program.h"

namespace shipshape::test {
namespace {

Document one_crate() {
    Model model;
    add_mesh(model, "crate", box({0, 0.5, 0}, {1, 1, 1}));
    model.clips.push_back({"Idle", {turning(0, Vec3::UnitY(), {0, 10})}});
    model.scenes.clear();
    model.scene = -1;
    return document_of(model);
}

void expect_to_build_under_the_caps(const Document& document) {
    const Workspace space;
    space.put("large.glb", document.glb());
    const Surroundings caps{.memory_bytes = 2'000'000'000, .cpu_s = 15};
    const Outcome built = run(space, {"build", "src", "-o", "out", "--tiers", "1024", "-j", "2"}, caps);
    ASSERT_EQ(built.status, 0) << built;
    const Outcome verified = run(space, {"verify", "src", "out", "-j", "2"}, caps);
    EXPECT_EQ(verified.status, 0) << verified;
}

TEST(LargeModel, OfManyNodesWithOneNameInDeepChains) {
    Document document = one_crate();
    for (int i = 1; i <= 27'000; ++i) {
        Json node{{"name", "link"}};
        if (i % 900 != 0) node["children"].push_back(i + 1);
        document.json["nodes"].push_back(std::move(node));
    }
    expect_to_build_under_the_caps(document);
}

TEST(LargeModel, OfManyMeshesAndMaterialsOnSharedAccessors) {
    Document document = one_crate();
    Json mesh = document.json["meshes"][0];
    for (int i = 0; i < 4000; ++i) {
        mesh["primitives"][0]["material"] = i;
        document.json["materials"].push_back({{"name", std::to_string(i)}});
        document.json["meshes"].push_back(mesh);
        document.json["nodes"].push_back({{"mesh", i + 1}, {"translation", {i % 60, 0, i / 60}}});
    }
    expect_to_build_under_the_caps(document);
}

TEST(LargeModel, OfManyClips) {
    Document document = one_crate();
    Json clip = document.json["animations"][0];
    for (int i = 0; i < 5000; ++i) {
        clip["name"] = "Idle" + std::to_string(i);
        document.json["animations"].push_back(clip);
    }
    expect_to_build_under_the_caps(document);
}

TEST(LargeModel, OfManyTrianglesAtOneVertex) {
    Document document = one_crate();
    Json& accessors = document.json["accessors"];
    document.json["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", accessors.size()}}}});
    accessors.push_back({{"componentType", 5126}, {"type", "VEC3"}, {"count", 450'000}});
    expect_to_build_under_the_caps(document);
}

}  // namespace
}  // namespace shipshape::test
