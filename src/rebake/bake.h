#pragma once

#include "rebake/atlas_plan.h"
#include "rebake/projection.h"
#include "render/shading.h"

namespace shipshape {

/// A primitive of a LOD that has its new UVs, and tangents if a normal map is baked, beside its source.
struct BakedPrimitive {
    const RestSurface& lod;
    const RestSurface& source;
    const Shading& shading;  ///< The source's.
};

struct BakedMap {
    Pixels pixels;  ///< Its gutters are filled.
    Texel mean{};   ///< Of its charts, in linear light.
};

/// Each of the plan's maps, `side` texels square, with `samples_across` squared samples for each texel. Those are not
/// averaged. A material's factors stay out.
std::vector<BakedMap> bake_maps(const AtlasPlan& plan, std::span<const BakedPrimitive> primitives, int side,
                                int samples_across, double reach_m);

}  // namespace shipshape
