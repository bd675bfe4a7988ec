#pragma once

#include "pipeline/recipe.h"
#include "prepare/master.h"

namespace shipshape {

/// One tier's meshes, in the order of the master's.
struct LodGeometry {
    std::vector<Mesh> meshes;
    std::uint64_t triangle_target = 0;
    double error_m = 0;
};

/// Rounds the master's welded meshes once, and simplifies them for each tier, unless the cache has that.
std::vector<LodGeometry> build_geometry(const Master& master, const Recipe& recipe, BuildContext& context);

}  // namespace shipshape
