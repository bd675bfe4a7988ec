#pragma once

#include <map>
#include <memory>
#include <set>

#include "model/model.h"
#include "render/mipmapped_texture.h"

namespace shipshape {

/// An image of a model, and whether it is read as sRGB.
using ImageKey = std::pair<int, bool>;
using SceneTextures = std::map<ImageKey, std::shared_ptr<const MipmappedTexture>>;

/// The slots that change a picture, and those that a sprite shows.
constexpr std::array drawn_slots{SlotKind::base_color,         SlotKind::diffuse, SlotKind::emissive,
                                 SlotKind::metallic_roughness, SlotKind::normal,  SlotKind::occlusion,
                                 SlotKind::transmission,       SlotKind::team};
constexpr std::array color_slots{SlotKind::base_color, SlotKind::diffuse, SlotKind::emissive, SlotKind::team};

/// The images that the model's primitives read through these slots.
std::set<ImageKey> images_drawn(const Model& model, std::span<const SlotKind> slots = drawn_slots);

/// Errors name the image.
SceneTextures decode_textures(const Model& model, const std::set<ImageKey>& images, bool weighs_alpha = false);

/// A factor, times a texture if it has one.
struct MaterialInput {
    Texel factor{1, 1, 1, 1};
    std::shared_ptr<const MipmappedTexture> texture;
    Sampling sampling;
    std::string uv_name;
    Eigen::AffineCompact2f uv_transform = Eigen::AffineCompact2f::Identity();
};

/// In the first two lanes. Eigen's own product is not inlined, and this is done for every sample.
inline Float4 transformed_uv(const MaterialInput& input, float u, float v) {
    const auto& m = input.uv_transform.matrix();
    return Float4{(m(0, 0) * u) + (m(0, 1) * v) + m(0, 2), (m(1, 0) * u) + (m(1, 1) * v) + m(1, 2), 0, 0};
}

/// A material, ready to be drawn.
struct Shading {
    enum Input : std::uint8_t {
        base,
        emissive,
        metallic_roughness,
        normal,
        occlusion,
        transmission,
        team,
        input_count
    };

    /// Each has its numbers in the channels that glTF gives its texture. The factors of `normal` and `occlusion` are
    /// their strengths.
    std::array<MaterialInput, input_count> inputs;
    Texel reflectance{};  ///< Of what is not metal, head on.
    float clearcoat = 0;
    float clearcoat_roughness = 0;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool is_double_sided = false;
    bool is_unlit = false;

    [[nodiscard]] bool is_transmissive() const { return inputs[transmission].factor[0] > 0; }
    [[nodiscard]] bool is_see_through() const { return alpha_mode == AlphaMode::blend || is_transmissive(); }
};

/// -1 gives glTF's default material. A slot whose image is not among `textures` is left out.
Shading read_shading(const Model& model, int material, const SceneTextures& textures);

}  // namespace shipshape
