#pragma once

#include "image/image.h"

namespace shipshape {

ImageHeader read_webp_header(ByteView bytes);
void check_webp(ByteView bytes);
Pixels decode_webp(ByteView bytes);

constexpr int webp_longest_side = 16'383;

struct WebpOptions {
    int quality = 85;       ///< 0 to 100. Lossy WebP always halves the resolution of chroma; its alpha is exact.
    bool lossless = false;  ///< Ignores `quality`.
    Effort effort = Effort::usual;
};

/// Keeps the colour under zero alpha.
Bytes encode_webp(const Pixels& pixels, const WebpOptions& options);

}  // namespace shipshape
