#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/mesh.h"

namespace shipshape {

/// Vertices sorted into classes, which are numbered in order of their first vertex.
struct VertexClasses {
    std::vector<std::uint32_t> of_vertex;
    std::vector<std::uint32_t> first_vertex;
};

/// Two vertices are of one class when their positions, and their values in each of `streams`, are equal.
VertexClasses classify_vertices(const Stream& positions, std::span<const Attribute* const> streams = {});

/// *Wedges* are vertices that differ at most in their normals and their tangents' directions.
VertexClasses classify_wedges(const Primitive& primitive);

/// Merges vertices that are equal in every attribute. Nothing that is drawn changes.
void weld(Primitive& primitive);

/// For each of `vertex_count` vertices, the lowest vertex that it is joined to by elements of `corners` indices each.
std::vector<std::uint32_t> connected_pieces(std::span<const std::uint32_t> indices, std::size_t corners,
                                            std::size_t vertex_count);

/// An edge, and how many triangles have it.
struct EdgeUse {
    std::uint32_t low;
    std::uint32_t high;
    std::uint32_t triangles;
};

/// Of triangles with three different indices.
std::vector<EdgeUse> edge_uses(std::span<const std::uint32_t> indices);

/// `indices`, each replaced by `map[index]`.
std::vector<std::uint32_t> mapped(std::span<const std::uint32_t> indices, std::span<const std::uint32_t> map);

}  // namespace shipshape
