#pragma once

#include <vector>

#include "lod/posed_instances.h"

namespace shipshape {

struct Quantized {
    std::vector<Mesh> meshes;     ///< Their vertices and triangles are in the order of the model's.
    std::vector<double> error_m;  ///< For each mesh, the furthest that a vertex moved, in any of its shapes.
};

/// Rounds every attribute to what will be stored, moving no vertex by more than `limit_m`. Positions stay floats, on
/// one grid for the whole model, so no node or skin needs a decode transform. Without `compact`, only the integer
/// types of core glTF are used, and positions are exact.
Quantized quantize(const Model& model, const std::vector<MeshInstances>& instances, double size_m, double limit_m,
                   bool compact);

}  // namespace shipshape
