#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/algebra.h"
#include "base/bytes.h"

namespace shipshape {

/// What a texture's numbers mean, which decides how they may be filtered and compressed.
enum class TextureRole : std::uint8_t {
    color,   ///< sRGB.
    normal,  ///< Unit vectors.
    data,    ///< Linear: occlusion, roughness, metalness, thickness.
};

/// The texture slots that Shipshape draws or bakes. Any `other` is only resized and encoded.
enum class SlotKind : std::uint8_t {
    base_color,
    metallic_roughness,
    normal,
    occlusion,
    emissive,
    diffuse,  ///< Of KHR_materials_pbrSpecularGlossiness.
    transmission,
    team,  ///< How much of the team's colour each texel takes.
    other,
};

/// KHR_texture_transform: scale, then rotate, then offset.
struct UvTransform {
    std::array<double, 2> offset{0, 0};
    double rotation_rad = 0;
    std::array<double, 2> scale{1, 1};

    bool operator==(const UvTransform&) const = default;
};

Eigen::AffineCompact2f to_matrix(const UvTransform& transform);

/// A place where a material, or one of its extensions, reads a texture.
struct TextureSlot {
    SlotKind kind = SlotKind::other;
    std::string pointer;  ///< Its JSON pointer in the glTF material: `/pbrMetallicRoughness/baseColorTexture`.
    int texture = -1;
    int uv_set = 0;
    UvTransform transform;
    double strength = 1;  ///< A normal map's scale, or an occlusion map's strength.
    TextureRole role = TextureRole::color;
    bool is_base_color = false;  ///< Its alpha is coverage, under the material's alpha mode.
    bool reads_alpha = false;    ///< Its alpha is a number of its own, such as sheen roughness.
};

/// The slot that a JSON pointer names, with what follows from its name.
TextureSlot make_slot(std::string pointer, int texture);
TextureSlot make_slot(SlotKind kind, int texture);

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// Colours are linear. The defaults are glTF's.
struct Material {
    std::string name;
    std::array<double, 4> base_color{1, 1, 1, 1};
    double metallic = 1;
    double roughness = 1;
    std::array<double, 3> emissive{0, 0, 0};
    double emissive_strength = 1;
    double transmission = 0;
    double ior = 1.5;
    double specular = 1;
    std::array<double, 3> specular_color{1, 1, 1};
    double clearcoat = 0;
    double clearcoat_roughness = 0;
    std::optional<std::array<double, 4>> diffuse;  ///< Set for a specular-glossiness material.
    /// Set if it takes the team's colour: the mean brightest channel of what does, where that colour shows as it is.
    std::optional<double> team_brightness;
    AlphaMode alpha_mode = AlphaMode::opaque;
    double alpha_cutoff = 0.5;
    bool is_double_sided = false;
    bool is_unlit = false;
    std::vector<TextureSlot> slots;
    std::string extras;
    std::vector<std::string> extension_names;
    /// The glTF material as it was read. The writer takes from it what the fields above do not cover.
    std::string as_read = "{}";

    /// Null when it has none.
    [[nodiscard]] const TextureSlot* slot(SlotKind kind) const;
};

constexpr const char* team_extension = "SHIPSHAPE_team";

void join_team(Material& material, double brightness);

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// What a glTF sampler says.
struct Sampling {
    std::array<Wrap, 2> wraps{};
    bool nearest = false;  ///< Magnified without filtering, as pixel art and palettes are.
    bool has_mipmaps = true;

    [[nodiscard]] bool repeats() const { return wraps[0] == Wrap::repeat && wraps[1] == Wrap::repeat; }
};

struct Texture {
    int image = -1;
    std::string json = "{}";  ///< Its name, sampler and extras.
    Sampling sampling;
};

struct Image {
    std::string name;
    Blob bytes;         ///< PNG, JPEG, WebP, AVIF or KTX2.
    std::string label;  ///< For messages: its URI, its name or its number.
    std::string extras;
};

/// Runs `work` on an image's bytes, putting the image's name before any error.
void about_image(const Image& image, const std::function<void()>& work);

}  // namespace shipshape
