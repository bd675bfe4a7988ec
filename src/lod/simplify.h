#pragma once

#include <deque>

#include "geometry/bvh.h"
#include "lod/combined_mesh.h"
#include "lod/layers.h"
#include "lod/predecimation.h"
#include "lod/quantize.h"
#include "lod/reduction.h"

namespace shipshape {

/// What every tier's simplification of one model starts from.
struct SimplifyInput {
    const std::vector<Mesh>& source;  ///< Welded, and exact: errors are measured against these.
    const Quantized& quantized;       ///< The same, rounded: results are made of these.
    const std::vector<MeshInstances>& instances;
    double size_m;
    std::vector<double> magnification;  ///< For each mesh, how many times tighter its bound is than the model's.
    std::deque<Surface> at_rest;        ///< Each of `source` in its first shape,
    std::deque<Bvh> indices;            ///< and its tree, which is built once for all tiers.
    CombinedMesh combined;
    PreDecimation predecimation;
    LayerGuard layers;
};

/// A source that is much denser than `predecimated_triangles` is first thinned to about that many.
SimplifyInput prepare_simplify(const std::vector<Mesh>& source, const Quantized& quantized,
                               const std::vector<MeshInstances>& instances, double size_m,
                               std::size_t predecimated_triangles);

/// The meshes as they are, with the error of rounding alone.
Reduction unreduced(const Quantized& quantized, const std::vector<MeshInstances>& instances);

/// Goes as near to `triangles` as it can while the measured error stays within `limit_m`.
///
/// meshoptimizer's quadric error is only an estimate, so each result is measured. Where it is too far off, a vertex
/// there is locked and the simplifier runs again; the rest of the model is not made to pay for one thin spike.
Reduction simplify(const SimplifyInput& input, std::size_t triangles, double limit_m);

}  // namespace shipshape
