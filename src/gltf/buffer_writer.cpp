#include "gltf/buffer_writer.h"

#include <algorithm>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "base/hash.h"

namespace shipshape {
namespace {

Json describe(std::size_t width, std::size_t count) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    return {{"type", type}, {"count", count}};
}

Json describe_with_bounds(const Stream& stream) {
    Json accessor = describe(stream.width, stream.count());
    for (std::size_t axis = 0; axis < stream.width; ++axis) {
        float low = stream.values[axis];
        float high = low;
        for (std::size_t i = axis; i < stream.values.size(); i += stream.width) {
            low = std::min(low, stream.values[i]);
            high = std::max(high, stream.values[i]);
        }
        accessor["min"].push_back(to_json_number(low));
        accessor["max"].push_back(to_json_number(high));
    }
    return accessor;
}

/// Appends at a multiple of four, and returns where.
std::size_t append_aligned(Bytes& buffer, ByteView bytes) {
    const std::size_t offset = (buffer.size() + 3) / 4 * 4;
    buffer.resize(offset);
    append(buffer, bytes);
    return offset;
}

}  // namespace

Json to_json_number(float value) {
    if (std::abs(value) < 1e9F && value == std::rint(value)) return static_cast<std::int64_t>(value);
    return std::isfinite(value) ? from_json_text(fmt::format("{}", value)).get<double>() : value;
}

int BufferWriter::add(const Packed& packed, Use use, std::string_view kind, Json accessor) {
    const std::string key = fmt::format("{} {} {} {}", static_cast<int>(use), kind, packed.stride, packed.filter);
    accessor["componentType"] = static_cast<int>(packed.component);
    if (packed.normalized) accessor["normalized"] = true;
    const std::string hash = Hasher().add(key).add(to_json_text(accessor)).add(packed.bytes).hex();
    const auto [known, is_new] = index_by_hash_.try_emplace(hash, accessors_.size());
    if (!is_new) return known->second;

    const auto [entry, is_new_group] = group_by_kind_.try_emplace(key, groups_.size());
    if (is_new_group) groups_.push_back({use, packed.stride, packed.filter});
    Bytes& bytes = groups_[entry->second].bytes;
    accessor["bufferView"] = entry->second;
    if (!bytes.empty()) accessor["byteOffset"] = bytes.size();
    append(bytes, packed.bytes);
    accessors_.push_back(std::move(accessor));
    return known->second;
}

int BufferWriter::add_attribute(const Attribute& attribute, bool is_morph) {
    const Packed packed = pack(attribute, compress_, true);
    has_quantized_directions_ |= packed.filter == "OCTAHEDRAL";
    return add(
        packed, Use::vertices, (is_morph ? "morph " : "") + attribute.name,
        attribute.name == "POSITION" ? describe_with_bounds(attribute) : describe(attribute.width, attribute.count()));
}

int BufferWriter::add_indices(const Primitive& primitive) {
    // 65535 itself is reserved, to restart a strip.
    const bool narrow = primitive.vertex_count() <= 0xffff;
    Packed packed{narrow ? Component::uint16 : Component::uint32, false, narrow ? 2U : 4U};
    if (narrow) {
        append(packed.bytes, bytes_of(std::vector<std::uint16_t>(primitive.indices.begin(), primitive.indices.end())));
    } else {
        append(packed.bytes, bytes_of(primitive.indices));
    }
    const Use use = primitive.topology == Topology::triangles ? Use::triangles : Use::other_indices;
    return add(packed, use, "", describe(1, primitive.indices.size()));
}

int BufferWriter::add_times(const std::vector<float>& times_s) {
    const Stream times{1, times_s};
    return add(pack(times, compress_, false), Use::data, "times", describe_with_bounds(times));
}

int BufferWriter::add_data(const Stream& stream, std::string_view kind, bool as_scalars) {
    Packed packed = pack(stream, compress_, false);
    if (!as_scalars) return add(packed, Use::data, kind, describe(stream.width, stream.count()));
    packed.stride = size_of(packed.component);
    return add(packed, Use::data, kind, describe(1, stream.values.size()));
}

int BufferWriter::add_image(const Blob& bytes) {
    groups_.push_back({Use::image, 1, "", {}, bytes});
    return static_cast<int>(groups_.size()) - 1;
}

Bytes BufferWriter::compressed(const Group& group) const {
    const bool is_index = group.use == Use::triangles || group.use == Use::other_indices;
    if (!compress_ || group.use == Use::image || (!is_index && group.stride % 4 != 0)) return {};
    const std::size_t count = group.bytes.size() / group.stride;
    Bytes out;
    if (!is_index) {
        // The extension allows only version 0 of the vertex codec.
        out.resize(meshopt_encodeVertexBufferBound(count, group.stride));
        out.resize(
            meshopt_encodeVertexBufferLevel(out.data(), out.size(), group.bytes.data(), count, group.stride, 2, 0));
        return out;
    }
    std::vector<unsigned> indices(count);
    for (std::size_t i = 0; i < count; ++i) {
        indices[i] =
            group.stride == 2 ? load<std::uint16_t>(group.bytes, 2 * i) : load<std::uint32_t>(group.bytes, 4 * i);
    }
    const std::size_t vertices = std::size_t{1} + std::ranges::max(indices);
    if (group.use == Use::triangles) {
        out.resize(meshopt_encodeIndexBufferBound(count, vertices));
        out.resize(meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), count));
    } else {
        out.resize(meshopt_encodeIndexSequenceBound(count, vertices));
        out.resize(meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), count));
    }
    return out;
}

Bytes BufferWriter::finish(Json& document) {
    constexpr int array_buffer = 34962;
    constexpr int element_array_buffer = 34963;
    Bytes binary;
    std::size_t room = 0;
    for (const Group& group : groups_) room += group.bytes.size() + group.image.size() + 64;
    binary.reserve(room);
    std::size_t unpacked_size = 0;
    for (const Group& group : groups_) {
        const ByteView bytes = group.use == Use::image ? group.image.view() : ByteView(group.bytes);
        Json view{{"buffer", 0}, {"byteLength", bytes.size()}};
        if (group.use == Use::vertices) view["byteStride"] = group.stride;
        if (group.use < Use::data) view["target"] = group.use == Use::vertices ? array_buffer : element_array_buffer;
        if (const Bytes packed = compressed(group); packed.empty()) {
            view["byteOffset"] = append_aligned(binary, bytes);
        } else {
            const char* mode = group.use == Use::triangles       ? "TRIANGLES"
                               : group.use == Use::other_indices ? "INDICES"
                                                                 : "ATTRIBUTES";
            Json& extension = view["extensions"][meshopt_extension];
            extension = {{"buffer", 0},
                         {"byteOffset", append_aligned(binary, packed)},
                         {"byteLength", packed.size()},
                         {"byteStride", group.stride},
                         {"count", bytes.size() / group.stride},
                         {"mode", mode}};
            if (!group.filter.empty()) extension["filter"] = group.filter;
            view["buffer"] = 1;
            view["byteOffset"] = unpacked_size;
            unpacked_size += (bytes.size() + 3) / 4 * 4;
        }
        document["bufferViews"].push_back(std::move(view));
    }
    if (!accessors_.empty()) document["accessors"] = std::move(accessors_);
    if (!binary.empty()) document["buffers"].push_back({{"byteLength", binary.size()}});
    if (unpacked_size > 0) {
        document["buffers"].push_back(
            {{"byteLength", unpacked_size}, {"extensions", {{meshopt_extension, {{"fallback", true}}}}}});
    }
    return binary;
}

}  // namespace shipshape
