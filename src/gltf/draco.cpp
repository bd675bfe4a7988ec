#include "gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace shipshape {
namespace {

/// About what the decoder will allocate. It trusts the counts that follow the header, and has no call that gives them.
std::uint64_t working_bytes(draco::DecoderBuffer buffer, const Field& extension) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) extension.refuse("holds damaged Draco data");
    if (header.version_major != 2 || header.version_minor != 2)
        extension.refuse("holds Draco data of another version than 2.2, which is the one that glTF allows");
    draco::GeometryMetadata metadata;
    bool is_whole =
        (header.flags & METADATA_FLAG_MASK) == 0 || draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);
    std::uint32_t faces = 0;
    std::uint32_t points = 0;
    std::uint8_t seam_sets = 0;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        is_whole = is_whole && draco::DecodeVarint(&faces, &buffer) && draco::DecodeVarint(&points, &buffer);
    } else {
        std::uint8_t traversal = 0;
        is_whole = is_whole && buffer.Decode(&traversal) && draco::DecodeVarint(&points, &buffer) &&
                   draco::DecodeVarint(&faces, &buffer) && buffer.Decode(&seam_sets);
    }
    if (!is_whole) extension.refuse("holds damaged Draco data");
    return (std::uint64_t{faces} * (36 + (12 * seam_sets))) + (std::uint64_t{points} * 32);
}

Attribute read_attribute(const draco::Mesh& mesh, const Field& id, const AccessorShape& shape) {
    const draco::PointAttribute* source = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (source == nullptr || shape.width > 4) id.refuse("names nothing in the Draco data");
    // The accessor says whether whole numbers stand for fractions; the Draco data need not agree.
    draco::GeometryAttribute reader = *source;
    reader.set_normalized(shape.normalized);
    Attribute attribute;
    attribute.width = shape.width;
    attribute.values.resize(mesh.num_points() * shape.width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = source->mapped_index(point);
        if (value.value() >= source->size() ||
            !reader.ConvertValue(value, static_cast<std::int8_t>(shape.width), attribute.at(point.value()).data())) {
            id.refuse("names damaged Draco data");
        }
    }
    return attribute;
}

}  // namespace

Primitive read_draco(const Field& primitive, Accessors& accessors) {
    const Field extension = primitive["extensions"][draco_extension];
    const std::string_view bytes = text_of(accessors.views().get(extension["bufferView"]).bytes.view());
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    accessors.views().budget().charge(working_bytes(buffer, extension));
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.refuse("holds damaged Draco data: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    Primitive result;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh.face(face)) result.indices.push_back(corner.value());
    }
    for (const auto& [name, id] : extension["attributes"].members()) {
        const AccessorShape shape = accessors.shape(primitive["attributes"][name]);
        accessors.views().budget().charge(std::uint64_t{mesh.num_points()} * shape.width * sizeof(float));
        result.attributes.push_back(read_attribute(mesh, id, shape));
        result.attributes.back().name = name;
        if (name.starts_with("JOINTS_")) result.attributes.back().storage = Storage::uint16;
    }
    return result;
}

}  // namespace shipshape
