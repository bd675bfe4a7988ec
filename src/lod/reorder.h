#pragma once

#include "model/model.h"

namespace shipshape {

/// Orders triangles for the GPU's vertex cache, and vertices by first use, which is also what compresses best.
/// Blended triangles keep their order, since it decides the picture.
void reorder_for_gpu(Model& model);

}  // namespace shipshape
