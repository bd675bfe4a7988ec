#include "edit/specular_glossiness.h"

#include "base/field.h"
#include "edit/maps.h"
#include "gltf/material_json.h"
#include "gltf/vocabulary.h"
#include "image/png.h"
#include "image/srgb.h"

namespace shipshape {
namespace {

constexpr const char* glossy_extension = "KHR_materials_pbrSpecularGlossiness";
/// What anything but metal reflects, head on.
constexpr double dielectric = 0.04;

struct MetalColor {
    Vec3 color;
    double metallic;
};

/// The colour and the share of metal that give this diffuse light and this reflection, as nearly as any do.
MetalColor solve_metal(const Vec3& diffuse, const Vec3& specular) {
    const auto brightness = [](const Vec3& color) {
        return std::sqrt(color.cwiseAbs2().dot(Vec3(0.299, 0.587, 0.114)));
    };
    const Vec3 scattered = diffuse * (1 - specular.maxCoeff()) / (1 - dielectric);
    const double reflected = brightness(specular);
    // The root of: reflected = dielectric (1 - m) + m brightness(scattered) / (1 - m).
    const double b = brightness(scattered) + reflected - (2 * dielectric);
    const double metallic =
        reflected <= dielectric
            ? 0
            : std::min((std::sqrt((b * b) + (4 * dielectric * (reflected - dielectric))) - b) / (2 * dielectric), 1.0);
    const Vec3 from_diffuse = scattered / std::max(1 - metallic, 1e-6);
    const Vec3 from_specular = (specular.array() - (dielectric * (1 - metallic))) / std::max(metallic, 1e-6);
    return {(from_diffuse + ((from_specular - from_diffuse) * metallic * metallic)).cwiseMax(0).cwiseMin(1), metallic};
}

void convert_material(Model& model, Material& material) {
    Json json = write_material(material);
    const Field glossy = Field(json, damaged_model_remedy)["extensions"][glossy_extension];
    const Vec3 specular = glossy["specularFactor"] ? Vec3(glossy["specularFactor"].numbers(3).data()) : Vec3::Ones();
    const double glossiness = std::clamp(glossy["glossinessFactor"].number_or(1), 0.0, 1.0);
    const std::array<double, 4> diffuse = *material.diffuse;
    std::array<TextureSlot, 2> slots;
    for (const TextureSlot& slot : material.slots) {
        if (slot.pointer.find(glossy_extension) != std::string::npos)
            slots[slot.kind == SlotKind::diffuse ? 0 : 1] = slot;
    }
    json["extensions"].erase(glossy_extension);
    if (json["extensions"].empty()) json.erase("extensions");
    json.erase("pbrMetallicRoughness");
    material = read_material(Field(json, damaged_model_remedy), model.textures.size());
    const auto use = [&](SlotKind kind, int texture) {
        set_slot(material, kind, texture);
        if (texture < 0) return;
        const TextureSlot& like = slots[slots[0].texture >= 0 ? 0 : 1];
        material.slots.back().uv_set = like.uv_set;
        material.slots.back().transform = like.transform;
        model.textures[texture].json = model.textures[like.texture].json;
        model.textures[texture].sampling = model.textures[like.texture].sampling;
    };

    if (slots[1].texture < 0 && (slots[0].texture < 0 || specular.maxCoeff() < 2 * dielectric)) {
        const MetalColor solved = solve_metal(Vec3(diffuse.data()), specular);
        material.base_color = {solved.color.x(), solved.color.y(), solved.color.z(), diffuse[3]};
        material.metallic = solved.metallic;
        material.roughness = 1 - glossiness;
        use(SlotKind::base_color, slots[0].texture);
        return;
    }
    const LightTables& tables = light_tables();
    const auto light = [&](TexelBytes bytes) {
        return Vec3(tables.from_srgb[bytes[0]], tables.from_srgb[bytes[1]], tables.from_srgb[bytes[2]]);
    };
    const auto to_byte = [](double share) {
        return static_cast<std::uint8_t>(std::lrint(255 * std::clamp(share, 0.0, 1.0)));
    };
    Bytes surfaces;
    Pixels colors = mix_textures(model, {slots[0].texture, slots[1].texture}, [&](TexelBytes own, TexelBytes shine) {
        const auto [color, metallic] =
            solve_metal(light(own).cwiseProduct(Vec3(diffuse.data())), light(shine).cwiseProduct(specular));
        append_value(surfaces, TexelBytes{255, to_byte(1 - (glossiness * shine[3] / 255)), to_byte(metallic), 255});
        return TexelBytes{srgb_byte(static_cast<float>(color.x()), tables),
                          srgb_byte(static_cast<float>(color.y()), tables),
                          srgb_byte(static_cast<float>(color.z()), tables), to_byte(diffuse[3] * own[3] / 255)};
    });
    use(SlotKind::base_color, add_texture(model, material.name + " colour", Blob(encode_png(colors))));
    colors.rgba = std::move(surfaces);
    use(SlotKind::metallic_roughness,
        add_texture(model, material.name + " metal and roughness", Blob(encode_png(colors))));
}

}  // namespace

std::vector<std::string> convert_specular_glossiness(Model& model) {
    std::vector<std::string> names;
    for (Material& material : model.materials) {
        if (!material.diffuse) continue;
        convert_material(model, material);
        names.push_back(material.name);
    }
    if (names.empty()) return names;
    std::erase(model.required_extensions, glossy_extension);
    remove_unread_textures(model);
    return names;
}

}  // namespace shipshape
