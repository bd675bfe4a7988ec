#include "render/shading.h"

#include <algorithm>

namespace shipshape {
namespace {

/// Glass keeps enough of itself to survive a cut-out at one half.
constexpr double most_transmitted = 0.45;

MaterialInput make_input(const Model& model, std::span<const double> factor, const TextureSlot* slot) {
    MaterialInput input{.factor = {}};
    for (std::size_t c = 0; c < factor.size(); ++c) input.factor[c] = static_cast<float>(factor[c]);
    if (slot == nullptr) return input;
    input.image = model.textures[slot->texture].image;
    input.sampling = model.textures[slot->texture].sampling;
    input.uv_name = "TEXCOORD_" + std::to_string(slot->uv_set);
    // V runs down, so glTF's counter-clockwise is Eigen's clockwise.
    input.uv_transform.translate(Eigen::Vector2d(slot->transform.offset.data()).cast<float>().eval())
        .rotate(static_cast<float>(-slot->transform.rotation_rad))
        .scale(Eigen::Vector2d(slot->transform.scale.data()).cast<float>().eval());
    return input;
}

}  // namespace

Shading read_shading(const Model& model, int material) {
    if (material < 0) return {};
    const Material& source = model.materials[material];
    Shading shading{.base = make_input(model, source.diffuse.value_or(source.base_color),
                                       source.slot(source.diffuse ? SlotKind::diffuse : SlotKind::base_color)),
                    .emissive = make_input(model, source.emissive, source.slot(SlotKind::emissive)),
                    .alpha_mode = source.alpha_mode,
                    .alpha_cutoff = static_cast<float>(source.alpha_cutoff),
                    .is_double_sided = source.is_double_sided,
                    .is_unlit = source.is_unlit};
    Texel& emission = shading.emissive.factor;
    emission *= static_cast<float>(source.emissive_strength);
    if (emission[0] + emission[1] + emission[2] <= 0) shading.emissive.image = -1;
    // A mask of where it is glass may cover a small part of it, so a material with one stays solid.
    const double transmission = source.slot(SlotKind::transmission) != nullptr ? 0 : source.transmission;
    if (transmission > 0 && shading.alpha_mode != AlphaMode::mask) {
        shading.alpha_mode = AlphaMode::blend;
        shading.base.factor[3] *= static_cast<float>(1 - (most_transmitted * std::min(transmission, 1.0)));
    }
    return shading;
}

}  // namespace shipshape
