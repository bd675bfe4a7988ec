#pragma once

#include "texture/image_uses.h"

namespace shipshape {

/// One image to bake, and the slots that will read it.
struct MapPlan {
    std::vector<SlotKind> slots;
    ImageUse use;
    int source_image = -1;  ///< None for a map that is made from vertex colours or normals alone.
};

/// Materials that read the same textures, and so will share new UVs and new maps.
struct AtlasPlan {
    std::vector<int> materials;  ///< -1 stands for the primitives that have none.
    std::vector<MapPlan> maps;
    bool is_tinted = false;    ///< It has vertex colours, which go into its base colour.
    bool is_textured = false;  ///< It has UVs that a game may rely on.
};

/// For the materials that can be rebaked. Those that depend on their UVs cannot: variants, tiled or animated UVs, a
/// second set, or a map that is not understood. `uses` are of the model's images.
std::vector<AtlasPlan> plan_atlases(const Model& model, std::span<const ImageUse> uses);

/// For no material, and then for each.
std::vector<bool> rebaked_materials(const Model& model, std::span<const AtlasPlan> atlases);

/// For each image, whether a material that is not rebaked reads it.
std::vector<bool> images_kept(const Model& model, std::span<const AtlasPlan> atlases);

/// Whether it is the kind of mesh that gains by it: one in many small UV islands, or a dense one with vertex colours.
bool is_worth_rebaking(const Model& model, std::span<const AtlasPlan> atlases);

}  // namespace shipshape
