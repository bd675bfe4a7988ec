#include "render/shading.h"

#include <algorithm>

#include "platform/threads.h"

namespace shipshape {
namespace {

ImageKey key_of(const Model& model, const TextureSlot& slot) {
    return {model.textures[slot.texture].image, slot.role == TextureRole::color};
}

MaterialInput make_input(const Model& model, const std::array<double, 4>& factor, const TextureSlot* slot,
                         const SceneTextures& textures) {
    MaterialInput input;
    for (std::size_t c = 0; c < factor.size(); ++c) input.factor[c] = static_cast<float>(factor[c]);
    if (slot == nullptr || !textures.contains(key_of(model, *slot))) return input;
    input.texture = textures.at(key_of(model, *slot));
    input.sampling = model.textures[slot->texture].sampling;
    input.uv_name = "TEXCOORD_" + std::to_string(slot->uv_set);
    input.uv_transform = to_matrix(slot->transform);
    return input;
}

}  // namespace

std::set<ImageKey> images_drawn(const Model& model, std::span<const SlotKind> slots) {
    std::set<ImageKey> images;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.material < 0) continue;
            for (const SlotKind kind : slots) {
                const TextureSlot* slot = model.materials[primitive.material].slot(kind);
                if (slot != nullptr && key_of(model, *slot).first >= 0) images.insert(key_of(model, *slot));
            }
        }
    }
    return images;
}

SceneTextures decode_textures(const Model& model, const std::set<ImageKey>& images, bool weighs_alpha) {
    const std::vector<ImageKey> keys(images.begin(), images.end());
    SceneTextures textures;
    for (const ImageKey& key : keys) textures[key];
    parallel_for(keys.size(), [&](std::size_t i) {
        const Image& image = model.images[keys[i].first];
        about_image(image, [&] {
            textures.at(keys[i]) =
                std::make_shared<MipmappedTexture>(decode_levels(image.bytes.view()), keys[i].second, weighs_alpha);
        });
    });
    return textures;
}

Shading read_shading(const Model& model, int material, const SceneTextures& textures) {
    const Material fallback;
    const Material& source = material < 0 ? fallback : model.materials[material];
    const auto input = [&](SlotKind kind, const std::array<double, 4>& factor) {
        return make_input(model, factor, source.slot(kind), textures);
    };
    const auto strength = [&](SlotKind kind) { return source.slot(kind) == nullptr ? 1 : source.slot(kind)->strength; };
    const auto& [red, green, blue] = source.emissive;
    Shading shading{
        .inputs = {input(source.diffuse ? SlotKind::diffuse : SlotKind::base_color,
                         source.diffuse.value_or(source.base_color)),
                   input(SlotKind::emissive, {red, green, blue, 0}),
                   input(SlotKind::metallic_roughness, {0, source.roughness, source.diffuse ? 0 : source.metallic, 0}),
                   input(SlotKind::normal, {strength(SlotKind::normal)}),
                   input(SlotKind::occlusion, {strength(SlotKind::occlusion)}),
                   input(SlotKind::transmission, {source.transmission}),
                   input(SlotKind::team, {source.team_brightness ? 1.0 : 0.0})},
        .clearcoat = static_cast<float>(source.clearcoat),
        .clearcoat_roughness = static_cast<float>(source.clearcoat_roughness),
        .alpha_mode = source.alpha_mode,
        .alpha_cutoff = static_cast<float>(source.alpha_cutoff),
        .is_double_sided = source.is_double_sided,
        .is_unlit = source.is_unlit};
    MaterialInput& emission = shading.inputs[Shading::emissive];
    emission.factor *= static_cast<float>(source.emissive_strength);
    if (dot(emission.factor, splat(1)) <= 0) emission.texture = nullptr;
    const double head_on = (source.ior - 1) / (std::abs(source.ior) + 1);
    shading.reflectance = saturate(to_lanes(Vec3(Vec3(source.specular_color.data()) * head_on * head_on))) *
                          static_cast<float>(source.specular);
    return shading;
}

}  // namespace shipshape
