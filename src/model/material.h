#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace shipshape {

/// What a texture's numbers mean, which decides how they may be filtered and compressed.
enum class TextureRole : std::uint8_t {
    color,   ///< sRGB.
    normal,  ///< Unit vectors.
    data,    ///< Linear: occlusion, roughness, metalness, thickness.
};

/// A place where a material, or one of its extensions, reads a texture.
struct TextureSlot {
    std::string pointer;  ///< A JSON pointer into `Material::json`: `/pbrMetallicRoughness/baseColorTexture`.
    int texture = -1;
    int uv_set = 0;
    double uv_scale = 1;  ///< The most that its texture transform magnifies a UV.
    TextureRole role = TextureRole::color;
    bool is_base_color = false;  ///< Its alpha is coverage, under the material's alpha mode.
    bool reads_alpha = false;    ///< Its alpha is a number of its own, such as sheen roughness.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

struct Material {
    std::string name;
    std::string json;  ///< The whole glTF material. A writer puts `slots` back into it.
    std::vector<TextureSlot> slots;
    AlphaMode alpha_mode = AlphaMode::opaque;
    double alpha_cutoff = 0.5;  ///< In terms of the texture's own alpha: the base colour's factor is divided out.
    std::string extras;         ///< As in `json`.
    std::vector<std::string> extension_names;
};

struct Texture {
    int image = -1;
    std::string json = "{}";  ///< Its name, sampler and extras.
    bool nearest = false;     ///< Magnified without filtering, as pixel art and palettes are.
    bool repeats = true;      ///< Wraps round at its edges, in both directions.
};

struct Image {
    std::string name;
    Blob bytes;         ///< PNG, JPEG, WebP, AVIF or KTX2.
    std::string label;  ///< For messages: its URI, its name or its number.
    std::string extras;
};

}  // namespace shipshape
