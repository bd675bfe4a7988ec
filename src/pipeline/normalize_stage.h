#pragma once

#include "pipeline/recipe.h"
#include "prepare/master.h"
#include "texture/image_uses.h"

namespace shipshape {

/// What the lossy stages read. It draws the same picture as the master that it came from.
struct Normalized {
    Master master;                     ///< Flattened if the recipe says so, and welded.
    std::vector<ImageUse> image_uses;  ///< Each image now has one.
};

Normalized normalize(Master master, const Recipe& recipe);

}  // namespace shipshape
