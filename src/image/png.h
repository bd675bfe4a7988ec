#pragma once

#include "image/image.h"

namespace shipshape {

ImageHeader read_png_header(ByteView bytes);
void check_png(ByteView bytes);
Pixels decode_png(ByteView bytes);

/// Without alpha when the picture is opaque, and with no colour profile or gamma.
Bytes encode_png(const Pixels& pixels);

}  // namespace shipshape
