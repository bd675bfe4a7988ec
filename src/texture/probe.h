#pragma once

#include "render/appearance.h"

namespace shipshape {

/// What a model's picture loses when one of its textures is replaced, judged by a few thousand scattered samples with
/// textures as sharp as they are at `size_px`. The triangles are drawn once, and each trial only shades them again.
class TextureProbe {
public:
    /// The scene and its vertices must outlive it.
    TextureProbe(const RenderScene& scene, const PosedVertices& posed, double size_m, int size_px);

    /// The mean squared error, as a share of the full range.
    [[nodiscard]] double error(const MipmappedTexture* original,
                               const std::shared_ptr<const MipmappedTexture>& replacement) const;

    /// How much of the picture reads a texture.
    [[nodiscard]] double share_of(const MipmappedTexture* texture) const;

private:
    struct View {
        Shot shot;
        Picture picture;
        FragmentLog log;
    };

    const RenderScene& scene_;
    const PosedVertices& posed_;
    std::vector<View> views_;
};

}  // namespace shipshape
