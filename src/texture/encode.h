#pragma once

#include "base/once_map.h"
#include "texture/islands.h"
#include "texture/pyramid.h"

namespace shipshape {

enum class ImageCodec : std::uint8_t {
    ktx2_auto,  ///< ETC1S, but UASTC where ETC1S would visibly hurt, and PNG for a small palette that both would.
    ktx2_etc1s,
    ktx2_fine_etc1s,  ///< With larger codebooks.
    ktx2_uastc,
    webp,
    avif,
    core,  ///< What core glTF allows: JPEG for a JPEG source or an opaque bake, else PNG.
};

/// One way to ship an image.
struct ImageFormat {
    /// An image never grows, but to reach the multiple of four that KTX2 needs.
    int longest_side = 0;
    ImageCodec codec = ImageCodec::core;

    auto operator<=>(const ImageFormat&) const = default;
};

bool is_ktx2(ImageCodec codec);

/// Encodes one image in any formats, sharing what they have in common. Any thread may call it. Errors do not name the
/// image.
class ImageEncoder {
public:
    /// `pixels` are those of `source`, which is empty for an image that was baked.
    ImageEncoder(Blob source, Pixels pixels, ImageUse use, const UvTriangles& islands = {},
                 Effort effort = Effort::usual);

    /// `ktx2_auto` becomes ETC1S or UASTC by what the picture is like, and stays only for a palette.
    [[nodiscard]] ImageCodec usual(ImageCodec codec) const;

    [[nodiscard]] Extent extent(const ImageFormat& format) const;
    [[nodiscard]] bool is_palette() const { return is_palette_; }

    /// Formats that give one size share one blob.
    const Blob& encode(const ImageFormat& format);

    /// What the codec would be given: a whole mip chain for KTX2, and else one level.
    std::vector<const Pixels*> levels(const ImageFormat& format);

    /// Whether the source's own bytes serve for that format.
    [[nodiscard]] bool reuses_source(const ImageFormat& format) const;

private:
    Bytes encode_flat(const Pixels& pixels, ImageCodec codec) const;
    Bytes encode_uastc(const ImageFormat& format);
    [[nodiscard]] bool hurt_by_shared_chroma(const Pixels& pixels, int block) const;

    Blob source_;
    ImageUse use_;  ///< Alpha is `unused` also when it is 255 everywhere.
    Effort effort_;
    Extent whole_;
    bool is_palette_ = false;
    bool is_hurt_by_etc1s_ = false;
    std::optional<Pyramid> pyramid_;
    OnceMap<Extent, Bytes> uastc_levels_;
    OnceMap<std::pair<Extent, ImageCodec>, Blob> files_;
};

}  // namespace shipshape
