#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "model/material.h"
#include "shipshape/formats.h"

namespace shipshape {

/// What an image's alpha is for.
enum class AlphaUse : std::uint8_t {
    unused,
    cutout,  ///< Compared with a cut-off.
    blend,
    data,  ///< A number that has nothing to do with the colour beside it.
};

/// One way in which a model reads an image. An image that is read in two ways is encoded twice.
struct ImageUse {
    TextureRole role = TextureRole::color;
    AlphaUse alpha = AlphaUse::unused;
    double cutoff = 0.5;
    bool nearest = false;
    bool repeats = true;

    bool operator==(const ImageUse&) const = default;
};

enum class ImageCodec : std::uint8_t {
    ktx2_auto,  ///< ETC1S, but UASTC where ETC1S would visibly hurt, and PNG for a small palette that both would.
    ktx2_etc1s,
    ktx2_uastc,
    webp,
    avif,
    core,  ///< What core glTF allows: JPEG for a JPEG source, else PNG.
};

/// Encodes `source` once for each of `longest_sides`, decoding it only once. An image never grows, but to reach the
/// multiple of four that KTX2 needs. Sides that give one size share one blob. Errors do not name the image.
std::vector<Blob> encode_texture_tiers(const Blob& source, const ImageUse& use, ImageCodec codec,
                                       std::span<const int> longest_sides, Effort effort = Effort::usual);

}  // namespace shipshape
