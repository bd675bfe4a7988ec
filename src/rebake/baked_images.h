#pragma once

#include "rebake/rebaker.h"
#include "texture/choose.h"

namespace shipshape {

/// A rebaked LOD and its maps, on their way to files. A draft has one sample for each texel, which supersamples a map
/// of half the size. Only a map that ships at its full size is baked again, with four. The rebaker must outlive it.
class BakedImages {
public:
    BakedImages(const Rebaker& rebaker, RebakedModel lod, double reach_m, Effort effort);

    [[nodiscard]] const Model& model() const { return lod_.model; }

    /// `textures`, and the drafts.
    [[nodiscard]] SceneTextures drawn_with(SceneTextures textures) const;

    /// A map that the source had may be left out if the picture's mean squared error grows by `most_dropped_error`
    /// at most. A normal map that it did not have need only fail to earn its bytes.
    std::vector<ImageToChoose> to_choose(ImageCodec codec, double most_dropped_error);

    /// Puts the files in a copy of the LOD's model, and what they look like in `textures`.
    void apply(const ChosenImages& chosen, Model& model, SceneTextures& textures) const;

private:
    ImageEncoder& encoder(std::size_t map, bool is_supersampled);
    [[nodiscard]] Texel factor_of(std::size_t map) const;

    RebakedModel lod_;
    Effort effort_;
    std::vector<BakedMap> drafts_;
    std::vector<std::shared_ptr<const MipmappedTexture>> drawn_;
    Lazy<std::vector<BakedMap>> supersampled_;
    OnceMap<std::pair<std::size_t, bool>, std::unique_ptr<ImageEncoder>> encoders_;
};

}  // namespace shipshape
