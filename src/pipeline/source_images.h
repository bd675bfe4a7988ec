#pragma once

#include <deque>

#include "pipeline/normalize_stage.h"
#include "texture/choose.h"

namespace shipshape {

/// The codec that stands for a recipe's textures.
ImageCodec codec_of(Textures textures);

/// A master's images, each decoded once, for drawing and for encoding in any tier. Its arguments must outlive it.
class SourceImages {
public:
    SourceImages(const Normalized& input, const Recipe& recipe, BuildContext& context);

    [[nodiscard]] const SceneTextures& drawn() const { return drawn_; }

    /// Of `images`, those that a tier needs, in order.
    struct ForTier {
        std::vector<int> indices;
        std::vector<ImageToChoose> images;
    };

    /// Those that ship as they are stay out. Encoding goes through the cache.
    ForTier for_tier(const Tier& tier, const std::vector<bool>& is_needed = {});

private:
    struct Entry {
        std::optional<ImageEncoder> encoder;
        std::string hash;
        std::atomic<bool> is_counted = false;
        OnceMap<ImageFormat, Blob> files;
    };

    Blob encode(int image, const ImageFormat& format);

    const Normalized& input_;
    const Recipe& recipe_;
    BuildContext& context_;
    SceneTextures drawn_;
    std::deque<Entry> entries_;
};

}  // namespace shipshape
