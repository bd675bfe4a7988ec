#pragma once

#include "geometry/bvh.h"
#include "lod/posed_instances.h"

namespace shipshape {

/// A primitive's triangles at rest, in model space and in their own order. The primitive must outlive it.
struct RestSurface {
    RestSurface(const Primitive& own, const PosedInstance& rest);
    RestSurface(const RestSurface&) = delete;
    RestSurface& operator=(const RestSurface&) = delete;

    const Primitive& primitive;
    Surface surface;
    Bvh bvh{surface};
    std::vector<Float4> facings;  ///< For each triangle: a unit vector out of its front.
};

struct SurfacePlace {
    std::uint32_t triangle = 0;
    Float4 weights{};  ///< Of its corners.
};

/// Finds the place on a source that a place on its LOD stands for: the outermost one over or under it that faces the
/// same way. A ray stops half way to the LOD's next surface, so one leg takes nothing from the other.
class Projection {
public:
    /// Both must outlive it. They are no further apart than `reach_m`.
    Projection(const RestSurface& lod, const RestSurface& source, double reach_m);

    /// If the ray goes through the source's triangle `likely`, no other is looked for.
    [[nodiscard]] SurfacePlace source_of(const SurfacePlace& place, std::optional<std::uint32_t> likely) const;

private:
    const RestSurface& lod_;
    const RestSurface& source_;
    double reach_m_;
    std::vector<Float4> directions_;  ///< For each vertex of the LOD; they do not break at hard edges.
};

}  // namespace shipshape
