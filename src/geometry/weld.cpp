#include "geometry/weld.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace shipshape {

// An open-addressed table, hashed on every stream: a mesh may have thousands of vertices at one position.
VertexClasses classify_vertices(const Stream& positions, std::span<const Attribute* const> streams) {
    std::vector<const Stream*> all{&positions};
    all.insert(all.end(), streams.begin(), streams.end());
    const std::size_t count = positions.count();
    std::vector<std::uint64_t> hashes(count);
    for (const Stream* stream : all) {
        for (std::size_t v = 0; v < count; ++v) {
            // Adding zero turns -0 into +0, which it equals.
            for (const float value : stream->at(v)) {
                hashes[v] =
                    std::rotl((hashes[v] ^ std::bit_cast<std::uint32_t>(value + 0.0F)) * 0x9E3779B97F4A7C15ULL, 29);
            }
        }
    }
    constexpr std::uint32_t empty = ~0U;
    std::vector<std::uint32_t> table(std::bit_ceil((2 * count) + 1), empty);
    VertexClasses classes{std::vector<std::uint32_t>(count)};
    for (std::uint32_t v = 0; v < count; ++v) {
        const auto is_equal = [&](std::uint32_t other) {
            return hashes[other] == hashes[v] && std::ranges::all_of(all, [&](const Stream* s) {
                       return std::ranges::equal(s->at(v), s->at(other));
                   });
        };
        std::size_t slot = hashes[v] & (table.size() - 1);
        while (table[slot] != empty && !is_equal(table[slot])) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == empty) {
            table[slot] = v;
            classes.of_vertex[v] = static_cast<std::uint32_t>(classes.first_vertex.size());
            classes.first_vertex.push_back(v);
        } else {
            classes.of_vertex[v] = classes.of_vertex[table[slot]];
        }
    }
    return classes;
}

VertexClasses classify_wedges(const Primitive& primitive) {
    std::vector<const Attribute*> streams = all_streams(primitive);
    std::erase_if(streams,
                  [](const Attribute* stream) { return stream->name == "NORMAL" || stream->name == "TANGENT"; });
    // Where UVs are mirrored, the two sides differ only in their tangents' handedness.
    Attribute handedness;
    if (const Attribute* tangents = find(primitive.attributes, "TANGENT")) {
        for (std::size_t v = 0; v < tangents->count(); ++v) handedness.values.push_back(tangents->at(v)[3]);
        streams.push_back(&handedness);
    }
    return classify_vertices(primitive.positions(), streams);
}

void weld(Primitive& primitive) {
    const VertexClasses classes = classify_vertices(primitive.positions(), all_streams(std::as_const(primitive)));
    if (classes.first_vertex.size() == primitive.vertex_count()) return;
    primitive.indices = mapped(primitive.indices, classes.of_vertex);
    keep_vertices(primitive, classes.first_vertex);
}

std::vector<std::uint32_t> connected_pieces(std::span<const std::uint32_t> indices, std::size_t corners,
                                            std::size_t vertex_count) {
    std::vector<std::uint32_t> parent(vertex_count);
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t v) {
        while (parent[v] != v) v = parent[v] = parent[parent[v]];
        return v;
    };
    for (std::size_t i = 0; i < indices.size(); i += corners) {
        for (std::size_t corner = 1; corner < corners; ++corner) {
            const std::uint32_t a = root(indices[i]);
            const std::uint32_t b = root(indices[i + corner]);
            parent[std::max(a, b)] = std::min(a, b);
        }
    }
    for (std::uint32_t& link : parent) link = parent[link];
    return parent;
}

std::vector<EdgeUse> edge_uses(std::span<const std::uint32_t> indices) {
    std::vector<std::uint64_t> keys;
    keys.reserve(indices.size());
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::array<std::uint64_t, 3> t{indices[i], indices[i + 1], indices[i + 2]};
        std::ranges::sort(t);
        if (t[0] == t[1] || t[1] == t[2]) continue;
        keys.insert(keys.end(), {(t[0] << 32U) | t[1], (t[0] << 32U) | t[2], (t[1] << 32U) | t[2]});
    }
    std::ranges::sort(keys);
    std::vector<EdgeUse> uses;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            uses.push_back({static_cast<std::uint32_t>(keys[i] >> 32U), static_cast<std::uint32_t>(keys[i]), 0});
        }
        ++uses.back().triangles;
    }
    return uses;
}

std::vector<std::uint32_t> mapped(std::span<const std::uint32_t> indices, std::span<const std::uint32_t> map) {
    std::vector<std::uint32_t> result(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) result[i] = map[indices[i]];
    return result;
}

}  // namespace shipshape
