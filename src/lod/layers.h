#pragma once

#include <vector>

#include "lod/shape_error.h"

namespace shipshape {

/// Watches the places where one skinned shell lies just over another, as clothes do over a body. Each could stay
/// within the error bound and the inner one still show through.
class LayerGuard {
public:
    LayerGuard(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances, double size_m);

    /// `origins` gives, for each vertex of each simplified mesh, the vertex of the source mesh that it came from.
    [[nodiscard]] std::vector<Fault> crossings(const std::vector<Mesh>& simplified,
                                               const std::vector<std::vector<std::uint32_t>>& origins) const;

private:
    /// A line through two layers that face the same way.
    struct Probe {
        Vec3 between;
        Vec3 outward;
        std::uint32_t outer_vertex;
        std::uint32_t inner_vertex;
    };

    struct PoseProbes {
        std::size_t pose;
        std::vector<Probe> probes;
    };

    [[nodiscard]] Surface skinned_surface(const std::vector<Mesh>& meshes, std::size_t pose) const;
    [[nodiscard]] std::vector<Probe> find_probes(const Surface& surface) const;
    [[nodiscard]] Fault fault_at(std::uint32_t vertex) const;

    const std::vector<MeshInstances>& instances_;
    double size_m_;
    std::vector<std::size_t> skinned_meshes_;
    std::vector<std::uint32_t> first_vertex_;  ///< Of each of those, in the surface of them all.
    std::vector<std::uint32_t> shell_;         ///< For each vertex of that surface.
    std::vector<Vec3> at_rest_;                ///< The same.
    std::vector<PoseProbes> poses_;
};

}  // namespace shipshape
