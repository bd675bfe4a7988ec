#include "gltf/material_json.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "gltf/vocabulary.h"

namespace shipshape {
namespace {

constexpr std::array<std::string_view, 3> alpha_modes{"OPAQUE", "MASK", "BLEND"};
constexpr const char* unlit_extension = "KHR_materials_unlit";
constexpr const char* specular_glossiness_extension = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* transform_extension = "KHR_texture_transform";

/// Calls `visit` with each plain value's JSON pointer and its member.
void for_each_factor(const auto& visit) {
    visit("/pbrMetallicRoughness/baseColorFactor", &Material::base_color);
    visit("/pbrMetallicRoughness/metallicFactor", &Material::metallic);
    visit("/pbrMetallicRoughness/roughnessFactor", &Material::roughness);
    visit("/emissiveFactor", &Material::emissive);
    visit("/extensions/KHR_materials_emissive_strength/emissiveStrength", &Material::emissive_strength);
    visit("/extensions/KHR_materials_transmission/transmissionFactor", &Material::transmission);
    visit("/extensions/KHR_materials_ior/ior", &Material::ior);
    visit("/extensions/KHR_materials_specular/specularFactor", &Material::specular);
    visit("/extensions/KHR_materials_specular/specularColorFactor", &Material::specular_color);
    visit("/extensions/KHR_materials_clearcoat/clearcoatFactor", &Material::clearcoat);
    visit("/extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", &Material::clearcoat_roughness);
    visit("/alphaCutoff", &Material::alpha_cutoff);
    visit("/doubleSided", &Material::is_double_sided);
}

// Engines load a material whose factor has the wrong type, so that is no error. The default stands for it.

void read_if_valid(const Json& object, const std::string& pointer, double& value) {
    const Json::json_pointer place(pointer);
    if (object.contains(place) && object[place].is_number()) value = object[place];
}

void read_if_valid(const Json& object, const std::string& pointer, bool& value) {
    const Json::json_pointer place(pointer);
    if (object.contains(place) && object[place].is_boolean()) value = object[place];
}

template <std::size_t Count>
void read_if_valid(const Json& object, const std::string& pointer, std::array<double, Count>& values) {
    for (std::size_t i = 0; i < Count; ++i) read_if_valid(object, pointer + "/" + std::to_string(i), values[i]);
}

/// A whole number has no decimal point.
Json to_factor(Json value) {
    if (value.is_array()) std::ranges::transform(value, value.begin(), to_factor);
    return value.is_number() && (value == 0 || value == 1) ? Json(value.get<int>()) : value;
}

const char* strength_key(const TextureSlot& slot) {
    return slot.kind == SlotKind::occlusion ? "strength" : "scale";
}

TextureSlot read_slot(const Field& info, const Json::json_pointer& place, std::size_t textures) {
    const Field transform = info["extensions"][transform_extension];
    TextureSlot slot = make_slot(place.to_string(), info["index"].index(textures));
    slot.uv_set =
        static_cast<int>(std::min<std::uint64_t>(transform["texCoord"].whole_or(info["texCoord"].whole_or(0)), 255));
    read_if_valid(info.json(), std::string("/") + strength_key(slot), slot.strength);
    if (!transform) return slot;
    if (transform["scale"]) std::ranges::copy(transform["scale"].numbers(2), slot.transform.scale.begin());
    read_if_valid(transform.json(), "/offset", slot.transform.offset);
    read_if_valid(transform.json(), "/rotation", slot.transform.rotation_rad);
    return slot;
}

void write_slot(const TextureSlot& slot, const TextureSlot& read, Json& info) {
    info["index"] = slot.texture;
    if (slot.strength != read.strength) info[strength_key(slot)] = slot.strength;
    if (slot.uv_set == read.uv_set && slot.transform == read.transform) return;
    info["texCoord"] = slot.uv_set;
    Json& extensions = info["extensions"];
    extensions[transform_extension] = {
        {"offset", slot.transform.offset}, {"rotation", slot.transform.rotation_rad}, {"scale", slot.transform.scale}};
    if (slot.transform == UvTransform()) extensions.erase(transform_extension);
    if (extensions.empty()) info.erase("extensions");
}

/// Every extension names its textures as the core does, so slots are found by their shape and not from a list.
void find_slots(const Field& object, const Json::json_pointer& place, std::size_t textures, Material& material) {
    for (const auto& [name, member] : object.members()) {
        if (name == "extras" || !member || !member.json().is_object()) continue;
        if (member.path().size() > limits::material_path) {
            fail(fmt::format("{}... is a path of keys longer than {} characters, which is the limit in a material",
                             member.path().substr(0, 60), limits::material_path),
                 "move that data into extras");
        }
        if (member["index"] && lower_case(name).find("tex") != std::string::npos) {
            material.slots.push_back(read_slot(member, place / name, textures));
        } else {
            find_slots(member, place / name, textures, material);
        }
    }
}

}  // namespace

Material read_material(const Field& field, std::size_t textures) {
    Material material{.name = field["name"].text_or(""), .as_read = to_json_text(field.json())};
    find_slots(field, Json::json_pointer(), textures, material);
    for_each_factor([&](const char* pointer, auto member) { read_if_valid(field.json(), pointer, material.*member); });
    if (field["alphaMode"])
        material.alpha_mode =
            static_cast<AlphaMode>(field["alphaMode"].choice({alpha_modes.begin(), alpha_modes.end()}));
    const Field extensions = field["extensions"];
    material.is_unlit = static_cast<bool>(extensions[unlit_extension]);
    if (const Field glossy = extensions[specular_glossiness_extension])
        read_if_valid(glossy.json(), "/diffuseFactor", material.diffuse.emplace(Material().base_color));
    if (const Field team = extensions[team_extension])
        read_if_valid(team.json(), "/brightness", material.team_brightness.emplace(1));
    if (field["extras"]) material.extras = to_json_text(field["extras"].json());
    for (const auto& [name, extension] : extensions.members()) material.extension_names.push_back(name);
    return material;
}

Json write_material(const Material& material) {
    Json object = from_json_text(material.as_read);
    const Material read = read_material(Field(object, damaged_model_remedy), std::numeric_limits<int>::max());
    if (material.name != read.name) object["name"] = material.name;
    if (material.extras.empty()) object.erase("extras");
    if (!material.extras.empty() && material.extras != read.extras) object["extras"] = from_json_text(material.extras);
    if (material.alpha_mode != read.alpha_mode)
        object["alphaMode"] = alpha_modes.at(static_cast<std::size_t>(material.alpha_mode));
    if (material.team_brightness) object["extensions"][team_extension]["brightness"] = *material.team_brightness;
    for_each_factor([&](const char* pointer, auto member) {
        if (material.*member != read.*member) object[Json::json_pointer(pointer)] = to_factor(material.*member);
    });
    for (const TextureSlot& slot : read.slots) {
        const Json::json_pointer place(slot.pointer);
        if (std::ranges::find(material.slots, slot.pointer, &TextureSlot::pointer) == material.slots.end())
            object[place.parent_pointer()].erase(place.back());
    }
    for (const TextureSlot& slot : material.slots) {
        const auto before = std::ranges::find(read.slots, slot.pointer, &TextureSlot::pointer);
        write_slot(slot, before == read.slots.end() ? TextureSlot() : *before,
                   object[Json::json_pointer(slot.pointer)]);
    }
    return object;
}

}  // namespace shipshape
