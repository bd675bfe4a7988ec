#include <gmock/gmock.h>

#include "gltf/glb.h"
#include "gltf/material_json.h"
#include "gltf/write.h"
#include "image/png.h"
#include "support/pictures.h"
#include "support/shipped.h"

namespace shipshape::test {
namespace {

/// A square whose materials all read texture 0, which is `pixels`.
Model textured(const Pixels& pixels, const std::vector<std::string>& materials) {
    Model model = model_of(sheet(3, 3, [](double u, double v) { return Vec3(u, v, 0); }));
    model.meshes[0].primitives[0].material = 0;
    model.images.push_back({.bytes = Blob(encode_png(pixels))});
    model.textures.push_back({.image = 0});
    for (const std::string& json : materials) model.materials.push_back(read_material(Field(Json::parse(json), ""), 1));
    return model;
}

ByteView image_of(const Model& model, std::size_t material, TextureRole role) {
    const std::vector<TextureSlot>& slots = model.materials.at(material).slots;
    const TextureSlot& slot = slots.at(std::ranges::find(slots, role, &TextureSlot::role) - slots.begin());
    return model.images.at(model.textures.at(slot.texture).image).bytes.view();
}

/// From the data format descriptor, whose offset is at byte 48 of the file.
bool is_tagged_srgb(ByteView ktx2) {
    if (file_kind(ktx2) != FileKind::ktx2) throw std::invalid_argument("the image is not KTX2");
    return ktx2[load<std::uint32_t>(ktx2, 48) + 14] == 2;
}

constexpr const char* opaque = R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})";

TEST(AwkwardMaterials, OneImageInThreeRolesIsEncodedForEach) {
    const Model lod = Shipped(textured(normal_picture(48, 48), {R"({"emissiveTexture":{"index":0},
        "normalTexture":{"index":0},"occlusionTexture":{"index":0}})"}))
                          .lods[0];
    EXPECT_TRUE(is_tagged_srgb(image_of(lod, 0, TextureRole::color)));
    EXPECT_FALSE(is_tagged_srgb(image_of(lod, 0, TextureRole::normal)));
    EXPECT_FALSE(is_tagged_srgb(image_of(lod, 0, TextureRole::data)));
}

TEST(AwkwardMaterials, OneImageInOneRoleIsWrittenOnce) {
    EXPECT_EQ(Shipped(textured(photo_picture(16, 16), {opaque, opaque})).lods[0].images.size(), 1);
}

TEST(AwkwardMaterials, AlphaIsDroppedWhereNoMaterialReadsItAndKeptWhereOneDoes) {
    const Pixels half_clear = paint(16, 16, [](int x, int /*y*/) { return Rgba{200, 90, 30, x < 8 ? 0 : 255}; });
    const Model model = textured(
        half_clear, {opaque, R"({"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})"});
    for (const Target target : all_targets) {
        const Model lod = Shipped(model, target).lods[0];
        const Pixels solid = decode_image(image_of(lod, 0, TextureRole::color));
        // The plain target ships a PNG that is small enough as it came, and an opaque material ignores its alpha.
        EXPECT_LT(color_distance(texel_at(solid, 2, 2), {200, 90, 30, target == Target::plain ? 0 : 255}), 10);
        EXPECT_LT(texel_at(decode_image(image_of(lod, 1, TextureRole::color)), 2, 2)[3], 10);
    }
}

TEST(AwkwardMaterials, AWrongMimeTypeIsIgnoredAndCorrected) {
    const Pixels pixels = palette_picture(16, 16, 2, 2);
    const Blob glb(write_glb(textured(pixels, {opaque})));
    Json document = document_of(glb);
    document["images"][0]["mimeType"] = "image/jpeg";
    const Shipped shipped(join_glb(document.dump(), split_glb(glb).binary.view()), Target::plain);
    const ByteView image = image_of(shipped.lods[0], 0, TextureRole::color);
    EXPECT_GT(psnr_db(decode_image(image), pixels), 35);
    EXPECT_EQ(shipped.document()["images"][0]["mimeType"], image[1] == 'P' ? "image/png" : "image/jpeg");
}

TEST(AwkwardMaterials, ATextureTransformStillFindsTheSameTexels) {
    Model model = textured(photo_picture(16, 16), {R"({"emissiveTexture":{"index":0,
        "extensions":{"KHR_texture_transform":{"offset":[0.5,0],"rotation":1,"scale":[300,300]}}}})"});
    paint_vertices(model.meshes[0].primitives[0], "TEXCOORD_0",
                   [](const Vec3& at) { return std::vector{at.x() / 300, at.y() / 300}; });
    const Shipped shipped(model);
    EXPECT_EQ(shipped.document()["materials"][0], Json::parse(model.materials[0].as_read));
    const Primitive& primitive = shipped.lods[0].meshes[0].primitives[0];
    for (std::size_t v = 0; v < primitive.vertex_count(); ++v) {
        EXPECT_NEAR(300 * find(primitive.attributes, "TEXCOORD_0")->at(v)[0], primitive.positions().at(v)[0],
                    0.25 / 1024);
    }
}

}  // namespace
}  // namespace shipshape::test
