#pragma once

#include "geometry/buckets.h"
#include "lod/posed_instances.h"
#include "render/shading.h"

namespace shipshape {

/// A triangle of a `CombinedMesh`. Each corner has its place, its normal and its texturing apart, so that a hard edge
/// or a UV seam stops no collapse.
struct LodFace {
    Triangle points{};
    Triangle normals{};    ///< The vertices whose normals it has,
    Triangle texturing{};  ///< and those whose UVs, tangents, colours and custom attributes it has.
    std::uint32_t piece = 0;
};

/// Where a point is in four poses that bend the model much, one to a lane.
struct BentPoint {
    Float4 x{};
    Float4 y{};
    Float4 z{};
};

/// Every drawn triangle of a model, laid out at rest as one mesh, one unit across. One queue then spends the triangles
/// where they matter most, and meshes that meet along an edge keep meeting.
///
/// A *point* is the vertices that stay together in every pose. Vertices are numbered on through all primitives.
struct CombinedMesh {
    struct Piece {
        std::size_t mesh = 0;
        const Primitive* primitive = nullptr;
        const Shading* shading = nullptr;
        std::uint32_t first_vertex = 0;
        std::uint32_t copies = 0;
        float bound_share = 1;     ///< Of the model's shape bound.
        bool is_mirrored = false;  ///< So its faces have their last two corners swapped.
        bool has_normals = false;
        std::string uv_name;  ///< Of the set that `uvs` holds.
        bool is_moved = false;
        bool has_other_uvs = false;  ///< Which are not fitted, so its points and UVs stay as the source has them.
    };

    std::vector<Piece> pieces;  ///< One for each primitive of each mesh.
    std::vector<LodFace> faces;
    Vec3 center = Vec3::Zero();
    double unit_m = 1;

    // For each point.
    std::vector<Float4> positions;
    std::vector<BentPoint> bent;  ///< Empty when nothing bends.
    std::vector<bool> is_locked;
    Buckets vertices_of_point;

    // For each vertex.
    std::vector<std::uint32_t> point_of_vertex;
    std::vector<Float4> normals;  ///< In model space; zero where there are none.
    std::vector<std::array<float, 2>> uvs;
    std::vector<Float4> colors;
    std::vector<std::uint32_t> charts;  ///< The same for all that are in one UV island.
    std::vector<std::uint32_t> labels;  ///< Differ where an attribute of whole numbers, such as an id, does.

    /// The vertex that a piece has at a point, if it has one.
    [[nodiscard]] std::optional<std::uint32_t> vertex_at(std::uint32_t point, std::uint32_t piece) const;

    /// Along its normal, and twice as long as its area.
    [[nodiscard]] Float4 area_normal(const LodFace& face) const {
        const auto [a, b, c] = face.points;
        return cross(positions[b] - positions[a], positions[c] - positions[a]);
    }
};

/// For each piece of a `CombinedMesh`, whether it will get new UVs and maps, so that its own may go anywhere.
using RebakedPieces = std::vector<bool>;

/// What is known of a model's meshes before they are simplified. The meshes and shadings must outlive its results.
struct MeshSet {
    const std::vector<Mesh>& meshes;
    const std::vector<MeshInstances>& instances;
    const std::vector<Shading>& shadings;     ///< For no material, and then for each.
    const std::vector<double>& bound_shares;  ///< For each mesh.
};

/// With `locks_border`, points on open edges stay where they are.
CombinedMesh combine_meshes(const MeshSet& set, bool locks_border);

/// From a primitive's coordinates to model space at rest, round one of its vertices.
Mat3 rest_frame_at(const Primitive& primitive, const PosedInstance& rest, std::size_t vertex);

/// Of three values, one at each corner.
inline Float4 blend(Float4 weights, Float4 a, Float4 b, Float4 c) {
    return (a * weights[0]) + (b * weights[1]) + (c * weights[2]);
}

inline Float4 blend(Float4 weights, const std::vector<Float4>& values, const Triangle& corners) {
    return blend(weights, values[corners[0]], values[corners[1]], values[corners[2]]);
}

inline Float4 blend(Float4 weights, const std::vector<std::array<float, 2>>& uvs, const Triangle& corners) {
    const auto uv = [&](int i) { return Float4{uvs[corners[i]][0], uvs[corners[i]][1], 0, 0}; };
    return blend(weights, uv(0), uv(1), uv(2));
}

}  // namespace shipshape
