#pragma once

#include "geometry/surface.h"
#include "geometry/weld.h"

namespace shipshape {

/// With one point for each place, whatever seams, meshes and nodes it was split into.
struct WeldedSurface {
    VertexClasses classes;
    std::vector<Vec3> points;
    std::vector<double> areas;  ///< Around each point.
    std::vector<EdgeUse> edges;
    std::vector<std::vector<std::uint32_t>> neighbours;
    std::vector<std::uint32_t> pieces;  ///< For each point, the lowest that it is connected to.
};

/// Of a surface in figure space.
WeldedSurface weld_surface(const Surface& surface);

/// For each point, the lowest that it is joined to by the edges that `joins`.
std::vector<std::uint32_t> regions_of(const WeldedSurface& mesh, const auto& joins) {
    std::vector<std::uint32_t> ends;
    for (const EdgeUse& edge : mesh.edges) {
        if (joins(edge)) ends.insert(ends.end(), {edge.low, edge.high});
    }
    return connected_pieces(ends, 2, mesh.points.size());
}

}  // namespace shipshape
