#include "rebake/materials.h"

#include "base/json.h"
#include "edit/maps.h"
#include "geometry/weld.h"

namespace shipshape {
void add_baked_maps(Model& model, const AtlasPlan& plan) {
    const std::string texture_json = to_json_text({{"sampler", model.samplers.size()}});
    model.samplers.emplace_back(R"({"magFilter":9729,"minFilter":9987,"wrapS":33071,"wrapT":33071})");
    const int first_texture = static_cast<int>(model.textures.size());
    for (const MapPlan& map : plan.maps) {
        model.textures.push_back({static_cast<int>(model.images.size()), texture_json, {{Wrap::clamp, Wrap::clamp}}});
        model.images.push_back(
            {.name = map.source_image < 0 ? "" : model.images[map.source_image].name, .label = "a baked map"});
    }
    for (const int index : plan.materials) {
        Material& material = model.materials[index < 0 ? give_default_material(model) : index];
        std::vector<TextureSlot> slots;
        for (int map = 0; map < std::ssize(plan.maps); ++map) {
            for (const SlotKind kind : plan.maps[map].slots) {
                slots.push_back(make_slot(kind, first_texture + map));
                if (kind == SlotKind::occlusion) slots.back().strength = material.slot(kind)->strength;
            }
        }
        material.slots = std::move(slots);
    }
}

void replace_by_factor(Model& model, int image, Texel value) {
    const auto scale = [&](double& factor, int channel) { factor = std::round(factor * value[channel] * 1e4) / 1e4; };
    for (Material& material : model.materials) {
        std::erase_if(material.slots, [&](const TextureSlot& slot) {
            if (model.textures[slot.texture].image != image) return false;
            for (int c = 0; c < 4 && slot.kind == SlotKind::base_color; ++c) scale(material.base_color[c], c);
            for (int c = 0; c < 3 && slot.kind == SlotKind::emissive; ++c) scale(material.emissive[c], c);
            if (slot.kind == SlotKind::transmission) scale(material.transmission, 0);
            if (slot.kind == SlotKind::metallic_roughness) {
                scale(material.roughness, 1);
                scale(material.metallic, 2);
            }
            return true;
        });
    }
}

void remove_unread(Model& model, std::span<const AtlasPlan> atlases) {
    remove_unread_textures(model);
    std::vector<bool> is_rebaked = rebaked_materials(model, atlases);
    if (is_rebaked.front()) is_rebaked.back() = true;
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (!is_rebaked[primitive.material + 1]) continue;
            const Material& material = model.materials[primitive.material];
            std::erase_if(primitive.attributes, [&](const Attribute& stream) {
                return stream.name == "TANGENT" ? material.slot(SlotKind::normal) == nullptr
                                                : stream.name == "TEXCOORD_0" && material.slots.empty();
            });
            weld(primitive);
        }
    }
}

}  // namespace shipshape
