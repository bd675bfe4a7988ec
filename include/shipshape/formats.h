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

enum class SpriteFormat : std::uint8_t { webp, avif, png };

}  // namespace shipshape
