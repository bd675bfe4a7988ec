#include "lod/exposure.h"

#include "platform/threads.h"
#include "render/rasteriser.h"

namespace shipshape {
namespace {

/// The least exposure of a face: one that no view sees, and one that a clip or a joint may bring out.
constexpr float hidden_exposure = 0.03F;
constexpr float hidden_moving_exposure = 0.3F;

constexpr std::size_t view_total = 32;
constexpr int map_side = 160;

using Sightings = std::vector<float>;

/// Adds the projected share of each face that one view sees.
void look(const CombinedMesh& mesh, const std::vector<Float4>& normals, std::size_t view, Sightings& seen) {
    // A Fibonacci spiral. Games look mostly from above.
    const double height = 1 - (2 * (static_cast<double>(view) + 0.5) / view_total);
    const Mat3 axes = camera_axes(137.508 * static_cast<double>(view), std::asin(height) / radians(1));
    const auto importance = static_cast<float>(1 + (0.4 * height));
    const std::array rows{to_lanes(Vec3(axes.row(0))), to_lanes(Vec3(axes.row(1))), to_lanes(Vec3(axes.row(2)))};
    const auto to_map = [&](Float4 at) {
        return (Float4{dot(rows[0], at), dot(rows[1], at), dot(rows[2], at), 0} + 0.5F) * (map_side - 1);
    };
    std::vector<Float4> places;
    places.reserve(mesh.positions.size());
    for (const Float4 position : mesh.positions) places.push_back(to_map(position));

    std::vector<float> depths(map_side * map_side, std::numeric_limits<float>::max());
    std::vector<std::uint32_t> nearest(depths.size(), no_triangle);
    const auto facing = [&](std::size_t face) {
        const float cosine = -dot(normals[face], rows[2]);
        return mesh.pieces[mesh.faces[face].piece].shading->is_double_sided ? std::abs(cosine) : cosine;
    };
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
        const Shading& shading = *mesh.pieces[mesh.faces[face].piece].shading;
        if (facing(face) <= 0 || shading.alpha_mode != AlphaMode::opaque || shading.is_transmissive()) continue;
        std::array<ScreenVertex, 3> corners;
        for (int i = 0; i < 3; ++i) {
            const Float4 at = places[mesh.faces[face].points[i]];
            corners[i] = {static_cast<std::int32_t>(at[0] * subsample_grid),
                          static_cast<std::int32_t>(at[1] * subsample_grid), at[2]};
        }
        if (edge_function(corners[0], corners[1], corners[2].x, corners[2].y) == 0) continue;
        cover(corners, map_side, depths, [&](int /*x*/, int /*y*/, std::size_t sample, float depth) {
            depths[sample] = depth;
            nearest[sample] = face;
        });
    }

    // A face that fills many cells is seen as far as it wins them; a small one if its middle is near the front.
    std::vector<float> cells(mesh.faces.size());
    for (const std::uint32_t face : nearest) {
        if (face != no_triangle) ++cells[face];
    }
    constexpr float enough_cells = 4;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const float cosine = facing(face);
        if (cosine <= 0) continue;
        const auto [a, b, c] = mesh.faces[face].points;
        const float area = std::abs(cross(places[b] - places[a], places[c] - places[a])[2]) / 2;
        const Float4 middle = min(max((places[a] + places[b] + places[c]) / 3, Float4{}), splat(map_side - 1));
        const float front = depths[(static_cast<std::size_t>(std::lrint(middle[1])) * map_side) +
                                   static_cast<std::size_t>(std::lrint(middle[0]))];
        const float slack = std::min(0.6F / cosine, 3.0F);
        const float share = area > enough_cells && cells[face] > 0 ? std::min(cells[face] / area, 1.0F)
                            : middle[2] - slack < front            ? 1
                                                                   : 0;
        seen[face] += importance * cosine * share;
    }
}

}  // namespace

std::vector<float> find_exposure(const CombinedMesh& mesh) {
    std::vector<Float4> normals;
    normals.reserve(mesh.faces.size());
    for (const LodFace& face : mesh.faces) normals.push_back(normalized(mesh.area_normal(face)));
    std::vector<Sightings> halves(2, Sightings(mesh.faces.size()));
    parallel_for(halves.size(), [&](std::size_t half) {
        for (std::size_t view = half; view < view_total; view += halves.size()) look(mesh, normals, view, halves[half]);
    });
    std::vector<float> exposure;
    exposure.reserve(mesh.faces.size());
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const float seen = halves[0][face] + halves[1][face];
        exposure.push_back(std::max(seen / (view_total / 4.0F), mesh.pieces[mesh.faces[face].piece].is_moved
                                                                    ? hidden_moving_exposure
                                                                    : hidden_exposure));
    }
    return exposure;
}

}  // namespace shipshape
