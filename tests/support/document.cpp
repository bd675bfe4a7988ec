#include "support/document.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <mbedtls/base64.h>

#include "gltf/glb.h"
#include "gltf/vocabulary.h"
#include "image/png.h"
#include "support/models.h"
#include "support/pictures.h"

namespace shipshape::test {

std::string Document::glb() const {
    return std::string(text_of(join_glb(json.dump(), binary)));
}

std::string Document::gltf() const {
    Bytes base64((binary.size() * 2) + 4);
    std::size_t size = 0;
    mbedtls_base64_encode(base64.data(), base64.size(), &size, binary.data(), binary.size());
    base64.resize(size);
    Json whole = json;
    whole["buffers"][0]["uri"] = "data:application/octet-stream;base64," + std::string(text_of(base64));
    return whole.dump();
}

std::size_t Document::add_view(ByteView bytes) {
    binary.resize((binary.size() + 3) / 4 * 4);
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    append(binary, bytes);
    json["buffers"][0]["byteLength"] = binary.size();
    return json["bufferViews"].size() - 1;
}

std::size_t Document::offset_of(const Json& accessor_index) const {
    const Json& accessor = json["accessors"][accessor_index.get<std::size_t>()];
    const Json& view = json["bufferViews"][accessor["bufferView"].get<std::size_t>()];
    return view.value("byteOffset", 0U) + accessor.value("byteOffset", 0U);
}

Document document_of(const Model& model, Compression compression) {
    const GlbChunks chunks = split_glb(Blob(write_glb(model, compression)));
    return {parse_json(chunks.json.view()), Bytes(chunks.binary.view().begin(), chunks.binary.view().end())};
}

Document draco_ball(bool edgebreaker) {
    const Primitive shape = ball({0, 1, 0}, 1, 4);
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(shape.triangle_count()));
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const auto corner = [&](std::size_t i) { return shape.positions().at(shape.indices[i]).data(); };
    for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
        builder.SetAttributeValuesForFace(position, draco::FaceIndex(i / 3), corner(i), corner(i + 1), corner(i + 2));
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING : draco::MESH_SEQUENTIAL_ENCODING);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    encoder.SetTrackEncodedProperties(true);
    draco::EncoderBuffer encoded;
    encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded);

    Document document{Json::parse(R"({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "ball", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3"}, {"componentType": 5123, "type": "SCALAR"}]})")};
    Json& json = document.json;
    json["accessors"][0]["count"] = encoder.num_encoded_points();
    json["accessors"][1]["count"] = 3 * encoder.num_encoded_faces();
    json["extensionsUsed"] = json["extensionsRequired"] = Json::array({draco_extension});
    json["meshes"][0]["primitives"][0]["extensions"][draco_extension] = {
        {"bufferView", document.add_view(bytes_of(*encoded.buffer()))}, {"attributes", {{"POSITION", position}}}};
    return document;
}

Model painted(Model model, Bytes image) {
    model.images.push_back({.name = "paint", .bytes = Blob(std::move(image))});
    model.textures.push_back({.image = 0});
    model.materials.push_back({.name = "paint", .slots = {make_slot(SlotKind::base_color, 0)}});
    model.meshes.front().primitives.front().material = 0;
    return model;
}

Bytes small_png() {
    return encode_png(photo_picture(16, 16));
}

}  // namespace shipshape::test
