#include "gltf/draco.h"

#include <draco/compression/decode.h>

namespace shipshape {
namespace {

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
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.refuse("holds damaged Draco data: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    Primitive result;
    accessors.views().budget().charge(std::uint64_t{12} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh.face(face)) result.indices.push_back(corner.value());
    }
    for (const auto& [name, id] : extension["attributes"].members()) {
        const AccessorShape shape = accessors.shape(primitive["attributes"][name]);
        accessors.views().budget().charge(sizeof(float) * shape.width * mesh.num_points());
        result.attributes.push_back(read_attribute(mesh, id, shape));
        result.attributes.back().name = name;
    }
    return result;
}

}  // namespace shipshape
