#pragma once

#include <deque>

#include "lod/extract.h"
#include "lod/layers.h"
#include "lod/quantize.h"

namespace shipshape {

/// For each mesh, its share of the model's shape bound. A small mesh gets a proportionally tighter one.
std::vector<double> find_bound_shares(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                                      double size_m);

/// Measures how far simplified meshes are from their sources, in every test pose. Its arguments must outlive it.
class ShapeCheck {
public:
    /// `source` is exact. `working` is the same, rounded and perhaps thinned: what the simplified meshes are made from.
    ShapeCheck(const std::vector<Mesh>& source, const MeshSet& working, std::vector<double> rounding_m, double size_m);

    /// The cheapest test goes first, and the others are run only if it finds no fault.
    [[nodiscard]] MeshVerdict judge(const ExtractedMeshes& simplified, double limit_m) const;

private:
    const std::vector<Mesh>& source_;
    MeshSet working_;
    std::vector<double> rounding_m_;
    double size_m_;
    std::deque<Surface> at_rest_;
    std::deque<Bvh> trees_;
    LayerGuard layers_;
};

}  // namespace shipshape
