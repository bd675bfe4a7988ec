#pragma once

#include <set>
#include <vector>

#include "model/model.h"

namespace shipshape {

/// Packs the small textures of those of `materials` that differ in nothing else into shared atlases, and moves the UVs
/// of all that use them. Returns for each material of the model the first that now looks the same, or else itself.
std::vector<int> share_atlases(Model& model, const std::set<int>& materials);

}  // namespace shipshape
