#include <algorithm>

#include "gltf/reader.h"

namespace shipshape {
namespace {

/// Read into the model, and written again only as the target needs.
constexpr std::array<std::string_view, 9> decoded_extensions{
    meshopt_extension,    "KHR_meshopt_compression", draco_extension, quantization_extension,
    instancing_extension, pointer_extension,         ktx2_extension,  webp_extension,
    avif_extension};

/// They refer to no accessor and no vertex, and the indices that they do use never change.
constexpr auto carried_extensions = std::to_array<std::string_view>({
    "KHR_lights_punctual",      "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",  "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion", "KHR_materials_emissive_strength",
    "KHR_materials_ior",        "KHR_materials_iridescence",
    "KHR_materials_sheen",      "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",   "KHR_materials_transmission",
    "KHR_materials_unlit",      "KHR_materials_variants",
    "KHR_materials_volume",     "EXT_materials_bump",
    "KHR_texture_transform",    "KHR_node_visibility",
    "KHR_node_selectability",   "KHR_node_hoverability",
    "KHR_xmp_json_ld",          "KHR_xmp",
    "KHR_implicit_shapes",      "KHR_physics_rigid_bodies",
    "OMI_physics_body",         "OMI_physics_shape",
    "GODOT_single_root",
});

bool is_among(const auto& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::string text_of(const Field& field) {
    return field ? to_json_text(field.json()) : "";
}

Carried read_carried(const Field& owner, Reader& reader) {
    Json kept;
    for (const auto& [name, extension] : owner["extensions"].members()) {
        if (is_among(carried_extensions, name) && extension) {
            kept[name] = extension.json();
        } else if (!is_among(decoded_extensions, name)) {
            reader.dropped_extensions.insert(name);
        }
    }
    return {text_of(owner["extras"]), kept.is_null() ? "" : to_json_text(kept)};
}

void read_required_extensions(Reader& reader) {
    reader.model.is_single_root = is_among(reader.document["extensionsUsed"].texts(), "GODOT_single_root");
    for (const std::string& name : reader.document["extensionsRequired"].texts()) {
        if (is_among(carried_extensions, name)) {
            reader.model.required_extensions.push_back(name);
        } else if (!is_among(decoded_extensions, name)) {
            fail("it requires the extension " + name + ", which is unknown to Shipshape",
                 "export it without that extension");
        }
    }
}

}  // namespace shipshape
