#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/file_kind.h"
#include "shipshape/formats.h"

namespace shipshape {

/// Eight-bit RGBA with straight alpha, rows from the top.
struct Pixels {
    int width = 0;
    int height = 0;
    Bytes rgba;
};

/// Transparent black.
Pixels blank_pixels(int width, int height);

/// Whether every texel's alpha is 255.
bool is_opaque(const Pixels& pixels);

/// An encoder's setting for each `Effort`.
template <class Setting>
constexpr Setting by_effort(Effort effort, Setting fast, Setting usual, Setting best) {
    return effort == Effort::fast ? fast : effort == Effort::usual ? usual : best;
}

struct ImageHeader {
    FileKind kind = FileKind::unknown;
    int width = 0;
    int height = 0;
    std::uint64_t gpu_bytes = 0;  ///< With mipmaps, as a desktop GPU holds it.
};

// Errors from these begin with a verb ("is truncated: ..."), for the caller to put the image's name before.

/// Reads only the header. Refuses what is no image, and sizes past the limits.
ImageHeader read_image_header(ByteView bytes);

/// Refuses a truncated or damaged image as far as its structure and checksums show, without decoding it.
void check_image(ByteView bytes);

/// The largest level of any of the five kinds of image. Colour profiles and gamma are ignored, as glTF asks.
Pixels decode_image(ByteView bytes);

}  // namespace shipshape
