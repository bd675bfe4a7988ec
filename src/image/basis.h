#pragma once

#include <span>

#include "image/image.h"

// The two codecs of Basis Universal. No other file includes that library.
namespace shipshape {

/// The largest level of an ETC1S or UASTC file.
Pixels decode_ktx2(ByteView bytes);

/// From the largest down.
std::vector<Pixels> decode_ktx2_levels(ByteView bytes, int most = 32);

/// A whole KTX2 file, since the levels share one codebook. `levels` is a mip chain, largest first.
Bytes encode_etc1s_ktx2(std::span<const Pixels* const> levels, bool srgb, Effort effort = Effort::usual,
                        bool is_fine = false);

/// UASTC blocks under Zstandard, for `write_uastc_ktx2`. A level stands alone, so several files can share it.
Bytes encode_uastc_level(const Pixels& pixels, Effort effort = Effort::usual);

}  // namespace shipshape
