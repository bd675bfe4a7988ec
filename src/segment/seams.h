#pragma once

#include <vector>

#include "geometry/adjacency.h"

namespace shipshape {

/// One edge of a seam, from `point` to the next edge's.
struct SeamEdge {
    std::uint32_t point;
    std::uint32_t inside;  ///< The faces on either side of it.
    std::uint32_t outside;
};

/// A run of edges between some faces and the rest, that passes no point twice. It runs as most of those faces wind.
struct Seam {
    std::vector<SeamEdge> edges;
    std::uint32_t end = 0;  ///< The first point again, unless the seam runs into a hole.
    Vec3 center = Vec3::Zero();
    Vec3 normal = Vec3::Zero();  ///< Of the opening, toward those faces.
    double length_m = 0;
    double radius_m = 0;   ///< Of its furthest point from `center`.
    double concavity = 0;  ///< The mean of its edges'.

    [[nodiscard]] std::uint32_t point(std::size_t i) const { return i < edges.size() ? edges[i].point : end; }
};

std::vector<Seam> find_seams(const MeshAdjacency& adjacency, const Faces& faces);

/// Stands for a seam's centre among the corners of its cap.
constexpr std::uint32_t cap_center = ~0U;

/// Triangles that close a seam's opening, wound as the seam runs. A corner is a position in the seam, and the first
/// always has a edge.
std::vector<Triangle> cap_triangles(const MeshAdjacency& adjacency, const Seam& seam);

}  // namespace shipshape
