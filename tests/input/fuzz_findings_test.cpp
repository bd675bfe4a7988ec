#include <gmock/gmock.h>

#include "support/models.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

void expect_to_pass_a_deep_verify(const Model& model) {
    const Workspace space;
    space.put("model.glb", model);
    EXPECT_THAT(space.build().errors, testing::IsEmpty());
    EXPECT_THAT(failed_rules(space.verify()), testing::IsEmpty());
}

TEST(FuzzFindings, ATriangleWithNoAreaStaysInvisibleInATurnedCopy) {
    Primitive shape = ball({0, 0, 0}, 1, 6);
    const auto first = static_cast<std::uint32_t>(shape.vertex_count());
    std::vector<float> positions = shape.positions().values;
    positions.insert(positions.end(), {1, 1, 1, 2, 2, 2, 7, 7, 7});
    shape.attributes.clear();
    set_attribute(shape.attributes, "POSITION", 3, positions);
    shape.indices.insert(shape.indices.end(), {first, first + 1, first + 2});
    Model model;
    add_mesh(model, "straight", shape);
    Node& turned = model.nodes[add_empty(model, "turned")];
    turned.mesh = 0;
    turned.rest.rotation = Eigen::AngleAxisd(0.7, Vec3(1, 2, 4).normalized());
    expect_to_pass_a_deep_verify(model);
}

TEST(FuzzFindings, ASurfaceSearchEndsWhereNumbersRunOutOfDigits) {
    Primitive shape = ball({0, 0.5, 0}, 0.5, 3);
    find(shape.attributes, "POSITION")->values[34] = -2.09e14F;
    Model model;
    add_mesh(model, "stones", shape);
    set_attribute(model.nodes[0].instances, "SCALE", 3, {1, 1, -1e14F, -1, 2, 1});
    Node& turned = model.nodes[add_empty(model, "turned", 0, {0, 3, 0})];
    turned.mesh = 0;
    turned.rest.rotation = Eigen::AngleAxisd(radians(90), Vec3::UnitX());
    expect_to_pass_a_deep_verify(model);
}

}  // namespace
}  // namespace shipshape::test
