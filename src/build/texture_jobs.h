#pragma once

#include "build/recipe.h"
#include "model/material.h"
#include "optimize/texture_ladder.h"

namespace shipshape {

/// An image as each tier of the recipe ships it, from the cache or by encoding it.
std::vector<Blob> build_texture(const Image& image, const ImageUse& use, const Recipe& recipe, Workshop& workshop);

}  // namespace shipshape
