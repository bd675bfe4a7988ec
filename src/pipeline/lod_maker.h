#pragma once

#include "lod/simplify.h"
#include "pipeline/lod_stage.h"
#include "pipeline/source_images.h"

namespace shipshape {

/// What is quickly known of a master, and decides whether the cache has its LODs.
struct LodPlan {
    std::vector<MeshInstances> instances;
    std::vector<WorldPose> view_poses;
    std::vector<LodGoal> goals;  ///< For each tier of the conventions, down to the lightest that is built.
    std::uint64_t triangles = 0;
};

LodPlan plan_lods(const Master& master, const Recipe& recipe);

/// What all the tiers of one asset share. Its arguments must outlive it, and any thread may call it.
class LodMaker {
public:
    LodMaker(const Normalized& input, const LodPlan& plan, const Recipe& recipe, BuildContext& context);

    /// For the tier at this place in the recipe.
    Lod make(std::size_t place);

private:
    /// A LOD's images: as files, and as they are drawn.
    struct TierImages {
        std::vector<Image> images;
        SceneTextures drawn;
        double error = 0;
    };

    [[nodiscard]] std::size_t phase_of(std::size_t place) const;
    TierImages choose_textures(std::size_t place, const std::function<void(TextureGoal&)>& adjust);
    Lod with_meshes(std::size_t place, const PictureCheck& check, const TierImages& textures);

    const Master& master_;
    const LodPlan& plan_;
    const Recipe& recipe_;
    BuildContext& context_;
    Quantized quantized_;
    SourceImages images_;
    PicturedSource source_;
    std::optional<Simplifier> simplifier_;
};

}  // namespace shipshape
