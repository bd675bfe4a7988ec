#pragma once

#include "pipeline/geometry_stage.h"
#include "pipeline/texture_stage.h"

namespace shipshape {

/// A whole model of its own. It has the master's nodes and primitives, and may have any vertices, materials and images.
struct Lod {
    Tier tier;
    Model model;
    std::uint64_t triangle_target = 0;
    double error = 0;  ///< As a share of the bounding diagonal.
};

std::vector<Lod> assemble_lods(const Master& master, std::vector<LodGeometry> geometry, const TierImages& images,
                               const std::vector<Clip>& clips, const Recipe& recipe);

}  // namespace shipshape
