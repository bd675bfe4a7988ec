#pragma once

#include <string>

#include "model/model.h"
#include "render/mipmapped_texture.h"

namespace shipshape {

/// A colour, times a texture if it has one.
struct MaterialInput {
    Texel factor{1, 1, 1, 1};
    int image = -1;
    Sampling sampling;
    std::string uv_name;
    Eigen::AffineCompact2f uv_transform = Eigen::AffineCompact2f::Identity();
};

/// As much of a material as shows in a small picture.
struct Shading {
    MaterialInput base;
    MaterialInput emissive{.factor = {}};
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool is_double_sided = false;
    bool is_unlit = false;
};

/// -1 gives glTF's default material.
Shading read_shading(const Model& model, int material);

}  // namespace shipshape
