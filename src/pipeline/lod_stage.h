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
    bool is_rebaked = false;
};

/// The clips that each LOD's file will hold. They are asked for only where a tier has a budget.
using EmbeddedClips = std::function<const std::vector<Clip>&()>;

/// Each tier's meshes and images, within its bounds of shape and appearance, and within its budget of bytes if those
/// allow. The cache may have them.
std::vector<Lod> build_lods(const Normalized& input, const Recipe& recipe, const EmbeddedClips& clips,
                            BuildContext& context);

}  // namespace shipshape
