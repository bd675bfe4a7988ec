#pragma once

#include "pipeline/lod_maker.h"
#include "rebake/baked_images.h"

namespace shipshape {

/// Makes the candidates for one LOD. The maker must outlive it.
class TierMaker {
public:
    TierMaker(LodMaker& maker, LodJob job);

    [[nodiscard]] bool is_simplified() const { return goal_.triangles < from_.plan_.triangles; }

    Lod with_source_uvs();

    /// Unset once it is clear that it will not beat `rival`, if there is one.
    std::optional<Lod> rebaked(const Lod* rival);

private:
    /// A LOD's images: as files, and as they are drawn.
    struct TierImages {
        std::vector<Image> images;
        SceneTextures drawn;
        double error = 0;
    };

    using AdjustGoal = std::function<void(TextureGoal&)>;

    [[nodiscard]] ChosenImages choose(std::span<const ImageToChoose> images, const RenderScene& scene,
                                      const PosedVertices& posed, const AdjustGoal& adjust) const;
    TierImages choose_source_images(const AdjustGoal& adjust, const std::vector<bool>& is_needed = {});
    /// With `may_give_up`, it is unset as soon as the textures alone are seen to leave a patch beyond the bound.
    std::optional<Lod> with_meshes(const TierImages& textures, bool may_give_up);
    /// `error` is that of the maps of the attempt before, and becomes that of these.
    Lod finish_bake(BakedImages& baked, TierImages kept, const SimplifiedLod& found, int attempt, double& error);

    LodMaker& from_;
    LodJob job_;
    const Tier& tier_;
    std::size_t phase_;
    LodGoal goal_;
    PictureCheck check_;
};

}  // namespace shipshape
