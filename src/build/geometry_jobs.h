#pragma once

#include <vector>

#include "build/recipe.h"
#include "optimize/quantize.h"
#include "optimize/reduction.h"
#include "prepare/master.h"

namespace shipshape {

/// The meshes of every tier: `reduced(meshes, tiers[i])`.
struct GeometryLadder {
    std::vector<Mesh> meshes;
    std::vector<Reduction> tiers;
    std::vector<std::uint64_t> targets;
};

/// Rounds the master's welded meshes once, and simplifies them for each tier, unless the cache has that.
GeometryLadder build_geometry(const Master& master, const Recipe& recipe, Workshop& workshop);

}  // namespace shipshape
