#pragma once

#include "image/image.h"

namespace shipshape {

ImageHeader read_avif_header(ByteView bytes);
void check_avif(ByteView bytes);
Pixels decode_avif(ByteView bytes);

struct AvifOptions {
    int quality = 70;       ///< 0 to 100. Chroma keeps its full resolution, and alpha is exact.
    bool lossless = false;  ///< Ignores `quality`.
    bool srgb = true;       ///< Else the file names no colour space, so that no reader converts it.
    Effort effort = Effort::usual;
};

Bytes encode_avif(const Pixels& pixels, const AvifOptions& options);

}  // namespace shipshape
