#pragma once

#include "pipeline/normalize_stage.h"

namespace shipshape {

/// For each image, its bytes at each tier of the recipe.
using TierImages = std::vector<std::vector<Blob>>;

TierImages build_textures(const Normalized& input, const Recipe& recipe, BuildContext& context);

}  // namespace shipshape
