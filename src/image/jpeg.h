#pragma once

#include "image/image.h"

namespace shipshape {

ImageHeader read_jpeg_header(ByteView bytes);
void check_jpeg(ByteView bytes);
Pixels decode_jpeg(ByteView bytes);

struct JpegOptions {
    int quality = 90;          ///< 1 to 100.
    bool full_chroma = false;  ///< 4:4:4 instead of 4:2:0.
};

/// Drops alpha.
Bytes encode_jpeg(const Pixels& pixels, const JpegOptions& options);

}  // namespace shipshape
