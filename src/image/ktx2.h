#pragma once

#include <cstdint>
#include <span>

#include "image/image.h"

// The KTX2 container, as far as KHR_texture_basisu allows it. `basis.h` has the codecs inside.
namespace shipshape {

enum class BasisFormat : std::uint8_t { etc1s, uastc };

struct Ktx2Layout {
    BasisFormat format = BasisFormat::etc1s;
    int width = 0;
    int height = 0;
    int levels = 0;
    bool srgb = false;
    bool has_alpha = false;
};

ImageHeader read_ktx2_header(ByteView bytes);
void check_ktx2(ByteView bytes);

/// Checks the file as `check_ktx2` does.
Ktx2Layout read_ktx2_layout(ByteView bytes);

/// How many levels lead from this size down to 1 x 1, both counted.
int full_level_count(int width, int height);

/// Gives a checked file the transfer function and primaries that glTF asks for colour, or for anything else.
void tag_color_space(Bytes& ktx2, bool srgb);

/// A file around `levels` from `encode_uastc_level`, largest first.
Bytes write_uastc_ktx2(const Ktx2Layout& layout, std::span<const ByteView> levels);

}  // namespace shipshape
