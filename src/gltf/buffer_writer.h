#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "gltf/pack.h"

namespace shipshape {

/// The shortest decimal that reads back as `value`.
Json to_json_number(float value);

/// Gathers a model's numbers into accessors, views and one buffer. Equal streams share an accessor, and streams of
/// one kind share a view, which keeps the JSON small and gives the compressor longer runs.
class BufferWriter {
public:
    explicit BufferWriter(bool compress) : compress_(compress) {}

    // Each returns an accessor's index.
    int add_attribute(const Attribute& attribute, bool is_morph);
    int add_indices(const Primitive& primitive);
    int add_times(const std::vector<float>& times_s);
    int add_data(const Stream& stream, std::string_view kind, bool as_scalars);

    /// Returns a view's index.
    int add_image(const Blob& bytes);

    [[nodiscard]] bool has_quantized_directions() const { return has_quantized_directions_; }

    /// Puts `accessors`, `bufferViews` and `buffers` into `document`, and returns the binary chunk.
    Bytes finish(Json& document);

private:
    enum class Use : std::uint8_t { vertices, triangles, other_indices, data, image };

    struct Group {
        Use use;
        std::size_t stride;
        std::string_view filter;
        Bytes bytes;
        Blob image;
    };

    int add(const Packed& packed, Use use, std::string_view kind, Json accessor);
    [[nodiscard]] Bytes compressed(const Group& group) const;

    bool compress_;
    bool has_quantized_directions_ = false;
    Json accessors_;
    std::vector<Group> groups_;
    std::map<std::string, int> group_by_kind_;
    std::map<std::string, int> index_by_hash_;
};

}  // namespace shipshape
