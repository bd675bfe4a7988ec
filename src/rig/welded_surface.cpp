#include "rig/welded_surface.h"

namespace shipshape {

WeldedSurface weld_surface(const Surface& surface) {
    constexpr double weld_distance = 1.0 / 65536;
    Stream rounded{3};
    for (const Vec3& point : surface.points) {
        for (const double value : point)
            rounded.values.push_back(static_cast<float>(std::round(value / weld_distance) + 0.0));
    }
    WeldedSurface welded{classify_vertices(rounded)};
    for (const std::uint32_t first : welded.classes.first_vertex) welded.points.push_back(surface.points[first]);
    welded.areas.assign(welded.points.size(), 1e-12);
    std::vector<std::uint32_t> indices;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const double third = surface.area_normal(triangle).norm() / 6;
        for (const std::uint32_t corner : surface.triangles[triangle])
            welded.areas[indices.emplace_back(welded.classes.of_vertex[corner])] += third;
    }
    welded.edges = edge_uses(indices);
    welded.neighbours.resize(welded.points.size());
    for (const EdgeUse& edge : welded.edges) {
        welded.neighbours[edge.low].push_back(edge.high);
        welded.neighbours[edge.high].push_back(edge.low);
    }
    welded.pieces = regions_of(welded, [](const EdgeUse& /*edge*/) { return true; });
    return welded;
}

}  // namespace shipshape
