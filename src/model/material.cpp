#include "model/material.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace shipshape {
namespace {

/// In the order of `SlotKind`.
constexpr std::array<std::string_view, 8> slot_pointers{
    "/pbrMetallicRoughness/baseColorTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/normalTexture",
    "/occlusionTexture",
    "/emissiveTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    "/extensions/KHR_materials_transmission/transmissionTexture",
    "/extensions/SHIPSHAPE_team/maskTexture"};

TextureRole role_of(std::string_view slot) {
    const std::string name = lower_case(slot);
    if (name.find("normal") != std::string::npos) return TextureRole::normal;
    const bool is_color = name.find("color") != std::string::npos || name == "emissivetexture" ||
                          name == "diffusetexture" || name == "specularglossinesstexture";
    return is_color ? TextureRole::color : TextureRole::data;
}

}  // namespace

Eigen::AffineCompact2f to_matrix(const UvTransform& transform) {
    Eigen::AffineCompact2f matrix = Eigen::AffineCompact2f::Identity();
    // V runs down, so glTF's counter-clockwise is Eigen's clockwise.
    return matrix.translate(Eigen::Vector2d(transform.offset.data()).cast<float>().eval())
        .rotate(static_cast<float>(-transform.rotation_rad))
        .scale(Eigen::Vector2d(transform.scale.data()).cast<float>().eval());
}

TextureSlot make_slot(std::string pointer, int texture) {
    const std::string name = pointer.substr(pointer.rfind('/') + 1);
    const bool is_khronos = !pointer.starts_with("/extensions/") || pointer.starts_with("/extensions/KHR_");
    const auto kind = static_cast<SlotKind>(std::ranges::find(slot_pointers, pointer) - slot_pointers.begin());
    return {.kind = kind,
            .pointer = std::move(pointer),
            .texture = texture,
            .role = role_of(name),
            .is_base_color = name == "baseColorTexture" || name == "diffuseTexture",
            .reads_alpha = (!is_khronos && kind != SlotKind::team) || name == "specularTexture" ||
                           name == "sheenRoughnessTexture" || name == "specularGlossinessTexture" ||
                           name == "diffuseTransmissionTexture"};
}

TextureSlot make_slot(SlotKind kind, int texture) {
    return make_slot(std::string(slot_pointers.at(static_cast<std::size_t>(kind))), texture);
}

const TextureSlot* Material::slot(SlotKind kind) const {
    const auto found = std::ranges::find(slots, kind, &TextureSlot::kind);
    return found == slots.end() ? nullptr : &*found;
}

void join_team(Material& material, double brightness) {
    material.team_brightness = brightness;
    std::vector<std::string>& names = material.extension_names;
    if (!std::ranges::binary_search(names, team_extension))
        names.insert(std::ranges::lower_bound(names, team_extension), team_extension);
}

void about_image(const Image& image, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.file.empty()) problem.message = "texture " + image.label + " " + problem.message;
        throw Error(std::move(problem));
    }
}

}  // namespace shipshape
