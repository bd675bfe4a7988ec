#include <gmock/gmock.h>

#include "gltf/material_json.h"

namespace shipshape::test {
namespace {

constexpr const char* brass = R"({"name": "brass", "doubleSided": false, "alphaMode": "MASK",
    "pbrMetallicRoughness": {"metallicFactor": 1, "roughnessFactor": "rough", "baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"scale": [2, 3], "texCoord": 1}}}},
    "normalTexture": {"index": 1, "scale": 0.5}, "extensions": {"ACME_patina": {"age": 3}}})";

Material read_brass() {
    return read_material(Field(Json::parse(brass), ""), 2);
}

TEST(MaterialJson, IsReadIntoTypedFieldsAndWrittenBackAsItWasSpelled) {
    const Material material = read_brass();
    EXPECT_EQ(material.roughness, 1);
    EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(material.slot(SlotKind::normal)->strength, 0.5);
    EXPECT_EQ(material.slot(SlotKind::base_color)->uv_set, 1);
    EXPECT_THAT(material.slot(SlotKind::base_color)->transform.scale, testing::ElementsAre(2, 3));
    EXPECT_EQ(write_material(material).dump(), Json::parse(brass).dump());
}

TEST(MaterialJson, ChangedFieldsAreWrittenAndWhatIsUnknownStays) {
    Material material = read_brass();
    material.metallic = 0.25;
    material.slots = {make_slot(SlotKind::base_color, 1), make_slot(SlotKind::emissive, 0)};
    EXPECT_EQ(write_material(material), Json::parse(R"({"name": "brass", "doubleSided": false, "alphaMode": "MASK",
        "pbrMetallicRoughness": {"metallicFactor": 0.25, "roughnessFactor": "rough",
            "baseColorTexture": {"index": 1, "texCoord": 0}},
        "emissiveTexture": {"index": 0}, "extensions": {"ACME_patina": {"age": 3}}})"));
}

}  // namespace
}  // namespace shipshape::test
