#pragma once

#include "image/srgb.h"
#include "rebake/atlas_plan.h"

namespace shipshape {

/// Appends an image with no bytes for each of the plan's maps, and has its materials read those. Primitives that had no
/// material get one.
void add_baked_maps(Model& model, const AtlasPlan& plan);

/// Takes an image out of every material, and multiplies the factor of each slot that read it by `value`.
void replace_by_factor(Model& model, int image, Texel value);

/// Removes the textures and images that no material reads, and the tangents and UVs that rebaked primitives need no
/// more.
void remove_unread(Model& model, std::span<const AtlasPlan> atlases);

}  // namespace shipshape
