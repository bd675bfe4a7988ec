#pragma once

#include "model/model.h"
#include "texture/resample.h"

namespace shipshape {

/// The triangles that read an image, in its own UV space.
using UvTriangles = std::vector<std::array<Eigen::Vector2f, 3>>;

/// Whether something besides the UVs that primitives have now decides what a material reads: material variants, or a
/// clip or a morph target that moves them.
bool has_changing_uvs(const Model& model);

/// Adds those of one primitive. False when they reach outside the image, or it has no such UVs.
bool add_uv_triangles(const Primitive& primitive, const TextureSlot& slot, UvTriangles& triangles);

/// Empty when any part of the image may show: it is tiled, or the UVs may change.
UvTriangles triangles_reading(const Model& model, int image);

/// Sets alpha to 255 on and next to the triangles, and to 0 in the gutters between them. Returns false, with alpha at
/// 255 all over, when there are next to no gutters.
bool mark_islands(Pixels& pixels, const UvTriangles& triangles);

}  // namespace shipshape
