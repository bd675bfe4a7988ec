#include "lod/reduction.h"

#include <map>
#include <numeric>

namespace shipshape {
namespace {

bool is_texturing(const Attribute& stream) {
    return stream.name.starts_with("TEXCOORD_") || stream.name.starts_with("COLOR_");
}

Attributes picked(const Attributes& streams, const std::vector<std::uint32_t>& shape,
                  const std::vector<std::uint32_t>& texturing) {
    Attributes result;
    for (const Attribute& stream : streams)
        result.push_back({gathered(stream, is_texturing(stream) ? texturing : shape), stream.name});
    return result;
}

Primitive reduced(const Primitive& source, const std::vector<Corner>& corners, std::vector<std::uint32_t>& shape) {
    if (corners.empty()) {
        shape.resize(source.vertex_count());
        std::iota(shape.begin(), shape.end(), 0);
        return source;
    }
    Primitive result{.material = source.material, .carried = source.carried};
    constexpr std::uint32_t unseen = ~0U;
    std::vector<std::uint32_t> whole(source.vertex_count(), unseen);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> mixed;
    std::vector<std::uint32_t> texturing;
    for (const Corner& corner : corners) {
        std::uint32_t& vertex = corner.shape == corner.texturing
                                    ? whole[corner.shape]
                                    : mixed.try_emplace({corner.shape, corner.texturing}, unseen).first->second;
        if (vertex == unseen) {
            vertex = static_cast<std::uint32_t>(shape.size());
            shape.push_back(corner.shape);
            texturing.push_back(corner.texturing);
        }
        result.indices.push_back(vertex);
    }
    result.attributes = picked(source.attributes, shape, texturing);
    for (const Attributes& morph : source.morphs) result.morphs.push_back(picked(morph, shape, texturing));
    return result;
}

}  // namespace

Mesh reduced(const Mesh& mesh, std::span<const std::vector<Corner>> pieces, std::vector<std::uint32_t>& origins) {
    Mesh result{mesh.name, {}, mesh.weights, mesh.morph_names, mesh.carried};
    std::uint32_t first = 0;
    for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
        std::vector<std::uint32_t> shape;
        result.primitives.push_back(reduced(mesh.primitives[i], pieces[i], shape));
        for (const std::uint32_t vertex : shape) origins.push_back(first + vertex);
        first += mesh.primitives[i].vertex_count();
    }
    return result;
}

std::vector<Mesh> reduced(const std::vector<Mesh>& meshes, const Reduction& reduction) {
    if (reduction.pieces.empty()) return meshes;
    std::vector<Mesh> result;
    std::span<const std::vector<Corner>> pieces = reduction.pieces;
    for (const Mesh& mesh : meshes) {
        std::vector<std::uint32_t> origins;
        result.push_back(reduced(mesh, pieces, origins));
        pieces = pieces.subspan(mesh.primitives.size());
    }
    return result;
}

Bytes to_bytes(const Reduction& reduction) {
    Bytes bytes;
    append_value(bytes, reduction.triangles);
    append_value(bytes, reduction.error_m);
    for (const std::vector<Corner>& corners : reduction.pieces) {
        append_value(bytes, std::uint64_t{corners.size()});
        append(bytes, bytes_of(corners));
    }
    return bytes;
}

Reduction reduction_from_bytes(ByteView bytes) {
    Reduction reduction{{}, load<std::uint64_t>(bytes, 0), load<double>(bytes, 8)};
    for (std::size_t at = 16; at < bytes.size();) {
        std::vector<Corner>& corners = reduction.pieces.emplace_back(load<std::uint64_t>(bytes, at));
        at += 8;
        for (Corner& corner : corners) {
            corner = load<Corner>(bytes, at);
            at += sizeof(Corner);
        }
    }
    return reduction;
}

}  // namespace shipshape
