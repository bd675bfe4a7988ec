#pragma once

#include "pipeline/normalize_stage.h"

namespace shipshape {

/// A whole model of its own. It has the master's nodes and primitives, and may have any vertices, materials and images.
struct Lod {
    Tier tier;
    Model model;  ///< It has no clips yet.
    std::uint64_t triangle_target = 0;
    double error = 0;  ///< As a share of the bounding diagonal.
    AppearanceScore appearance;
};

/// Each tier's meshes and images, within its bounds of shape and appearance, unless the cache has them.
std::vector<Lod> build_lods(const Normalized& input, const Recipe& recipe, BuildContext& context);

}  // namespace shipshape
