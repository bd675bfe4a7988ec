#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/algebra.h"

namespace shipshape {

/// What a file says about a thing that we carry along without understanding it: JSON text, or empty.
struct Carried {
    std::string extras;
    std::string extensions;
};

/// How a writer stores numbers. In memory they are always floats.
enum class Storage : std::uint8_t {
    float32,
    grid,  ///< Floats that are multiples of a power of two, which meshopt's exponential filter packs exactly.
    unorm8,
    unorm16,
    uint8,
    uint16,
    direction8,  ///< Unit vectors, under meshopt's octahedral filter.
    direction16,
    quaternion,  ///< Under meshopt's quaternion filter.
};

/// A run of equal-sized tuples: one for each vertex, instance or key.
struct Stream {
    std::size_t width = 1;
    std::vector<float> values;
    Storage storage = Storage::float32;
    int precision = 0;  ///< For `grid`, the exponent of the usual step; for `quaternion`, bits for each component.

    [[nodiscard]] std::size_t count() const { return values.size() / width; }
    [[nodiscard]] std::span<const float> at(std::size_t i) const { return {values.data() + (i * width), width}; }
    [[nodiscard]] std::span<float> at(std::size_t i) { return {values.data() + (i * width), width}; }
    [[nodiscard]] Vec3 vec3(std::size_t i) const {
        const float* v = values.data() + (i * width);
        return {v[0], v[1], v[2]};
    }
};

/// A stream under its glTF name: POSITION, TEXCOORD_0, _CUSTOM.
struct Attribute : Stream {
    std::string name;
};
using Attributes = std::vector<Attribute>;

/// Null when there is none.
const Attribute* find(const Attributes& attributes, std::string_view name);
Attribute* find(Attributes& attributes, std::string_view name);

/// Strips, fans and loops are unrolled on reading. The value is the number of indices in one element.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

struct Primitive {
    Topology topology = Topology::triangles;
    std::vector<std::uint32_t> indices;
    Attributes attributes;           ///< Sorted by name. POSITION is always there.
    std::vector<Attributes> morphs;  ///< Offsets from `attributes`, for each morph target.
    int material = -1;
    Carried carried;

    [[nodiscard]] const Attribute& positions() const { return *find(attributes, "POSITION"); }
    [[nodiscard]] std::size_t vertex_count() const { return attributes.front().count(); }
    [[nodiscard]] std::size_t triangle_count() const {
        return topology == Topology::triangles ? indices.size() / 3 : 0;
    }
};

struct Mesh {
    std::string name;
    std::vector<Primitive> primitives;
    std::vector<float> weights;            ///< Default morph weights, or empty.
    std::vector<std::string> morph_names;  ///< As `extras.targetNames` gives them; `carried` has them too.
    Carried carried;

    [[nodiscard]] std::size_t morph_count() const { return primitives.empty() ? 0 : primitives.front().morphs.size(); }
};

/// In its place among the others, which must not have that name.
void add_attribute(Primitive& primitive, Stream stream, const char* name);

/// One JOINTS_n stream and its WEIGHTS_n.
struct InfluenceSet {
    const Attribute* joints;
    const Attribute* weights;
};
std::vector<InfluenceSet> influence_sets(const Primitive& primitive);

/// Besides its position, the streams that decide where a vertex goes in any pose.
std::vector<const Attribute*> deforming_streams(const Primitive& primitive);

/// Every attribute and every morph offset of a primitive.
std::vector<const Attribute*> all_streams(const Primitive& primitive);
std::vector<Attribute*> all_streams(Primitive& primitive);

/// The tuples of `stream` at `picks`, in that order.
Stream gathered(const Stream& stream, std::span<const std::uint32_t> picks);

/// Keeps only the vertices at `picks`, in that order. The indices are the caller's to renumber.
void keep_vertices(Primitive& primitive, std::span<const std::uint32_t> picks);

std::size_t triangle_count(const Mesh& mesh);

}  // namespace shipshape
