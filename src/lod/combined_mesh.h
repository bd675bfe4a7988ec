#pragma once

#include <cstdint>
#include <vector>

#include "geometry/buckets.h"
#include "lod/posed_instances.h"

namespace shipshape {

/// Every drawn triangle of a model, laid out at rest as one mesh for the simplifier. One queue then spends the
/// triangles where they matter most, and meshes that meet along an edge keep meeting.
///
/// Its vertices are *wedges*: vertices of the model that differ at most in their normals. Hard edges would otherwise
/// stop nearly every collapse in a flat-shaded model; the right normals are put back afterwards. Wedges that differ
/// only in texturing (UVs, colours) share a *point*, and those that triangles join form a *chart*.
struct CombinedMesh {
    /// A primitive of the model. Vertices are numbered on through all of them.
    struct Piece {
        std::size_t mesh = 0;
        std::size_t primitive = 0;
        std::uint32_t first_vertex = 0;
    };

    std::vector<Piece> pieces;
    std::vector<std::uint32_t> first_vertex_of_mesh;
    std::vector<std::uint32_t> indices;          ///< Of wedges.
    std::vector<std::uint32_t> wedge_of_vertex;  ///< Vertices that are not simplified have one that no triangle uses.

    // For each wedge.
    std::vector<Eigen::Vector3f> position;
    std::vector<float> attributes;  ///< `attribute_count` numbers that the simplifier should keep as well as the shape.
    std::vector<std::uint8_t> flags;
    std::vector<std::uint32_t> piece;
    std::vector<std::uint32_t> point;
    std::vector<std::uint32_t> chart;

    double unit_m = 1;  ///< The length of one unit of `position`.
    std::size_t attribute_count = 0;
    std::size_t shading_attribute_count =
        0;  ///< The first attributes, which change how it looks and not where it goes.
    Buckets vertices_of_wedge;
    Buckets wedges_of_point;
    Buckets corners_of_wedge;  ///< Positions in `indices`.
};

/// A mesh whose `magnification` is above 1 is laid out that much larger, and so is simplified that much more gently.
CombinedMesh combine_meshes(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                            const std::vector<double>& magnification);

}  // namespace shipshape
