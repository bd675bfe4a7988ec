#pragma once

#include <cstdint>

namespace shipshape {

/// Who is to read the files.
enum class Target : std::uint8_t {
    web,    ///< Meshopt compression, and KTX2 by default.
    godot,  ///< Only what stock Godot 4 reads; WebP by default.
    plain,  ///< Core glTF.
};

enum class Textures : std::uint8_t {
    ktx2,  ///< ETC1S, but UASTC where ETC1S would visibly hurt.
    etc1s,
    uastc,
    webp,
    avif,
    core,  ///< PNG or JPEG.
    keep,  ///< The source's bytes, at the source's size.
};

/// How hard the encoders try. The error bounds and the contract hold at each.
enum class Effort : std::uint8_t { fast, usual, best };

/// How like its source a LOD looks, at the size at which it is shown.
struct AppearanceScore {
    double psnr_db = 0;      ///< Overall. 27 is hard to tell from the source, and 60 is equal.
    double worst_patch = 0;  ///< The colour difference of the worst 4 x 4 pixels, from 0 to 1.
};

enum class SpriteFormat : std::uint8_t { webp, avif, png };

}  // namespace shipshape
