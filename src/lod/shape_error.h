#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/hausdorff.h"
#include "lod/posed_instances.h"

namespace shipshape {

/// A place where a simplified mesh is not good enough.
struct Fault {
    std::size_t mesh = 0;
    std::optional<Vec3> place;              ///< On the source, in the mesh's first shape.
    std::optional<std::uint32_t> triangle;  ///< Of the simplified mesh, numbered on through its primitives.
    double allowed_m = 0;                   ///< How far from that place the surface may be.
};

/// A mesh before and after simplification.
struct MeshPair {
    std::size_t mesh;
    const Bvh& source_at_rest;  ///< In its first shape.
    const Mesh& source;
    const Mesh& simplified;
};

struct MeshVerdict {
    double error_m = 0;
    std::vector<Fault> faults;
};

/// Measures a pair both ways, in one shape after another. The pair's members and the shapes must outlive it.
class MeshGauge {
public:
    MeshGauge(const MeshPair& pair, std::span<const PosedInstance> shapes, double allowed_m, double size_m)
        : pair_(pair), shapes_(shapes), allowed_m_(allowed_m), size_m_(size_m) {}

    /// Goes on through the first `count` shapes. `known_m` is an error already found. With no faults, the error is at
    /// most `allowed_m`, and what the search cannot see is within 3% of that.
    MeshVerdict judge(std::size_t count, double known_m);

private:
    MeshPair pair_;
    std::span<const PosedInstance> shapes_;
    double allowed_m_;
    double size_m_;
    std::size_t measured_ = 0;
    HausdorffDistance hausdorff_;
};

}  // namespace shipshape
