#include "edit/materials.h"

#include <numeric>
#include <set>

#include "base/text.h"
#include "edit/maps.h"
#include "geometry/creases.h"
#include "geometry/weld.h"
#include "platform/wildcard.h"

namespace shipshape {
namespace {

bool emits_fully(const Material& material) {
    return !material.is_unlit && material.slot(SlotKind::emissive) != nullptr &&
           std::ranges::min(material.emissive) >= 0.9;
}

bool has_only_emission(const Material& material) {
    return emits_fully(material) && material.emissive_strength <= 1 &&
           std::ranges::max(std::span(material.base_color).first(3)) < 0.02;
}

bool emits_its_color(const Model& model, const Material& material) {
    const auto bytes_of_slot = [&](SlotKind kind) {
        const int image = model.textures[material.slot(kind)->texture].image;
        return image < 0 ? std::string_view() : text_of(model.images[image].bytes.view());
    };
    return emits_fully(material) && material.slot(SlotKind::base_color) != nullptr &&
           bytes_of_slot(SlotKind::base_color) == bytes_of_slot(SlotKind::emissive);
}

/// An exporter leaves out a metal of 1 that an artist meant too, but then the metal is plain, or polished.
bool is_metal_by_omission(const Material& material, bool has_vertex_colors) {
    return !material.is_unlit && material.metallic == 1 && material.roughness > 0.75 &&
           material.slot(SlotKind::metallic_roughness) == nullptr &&
           material.as_read.find("\"metallicFactor\"") == std::string::npos &&
           (has_vertex_colors || material.slot(SlotKind::base_color) != nullptr);
}

void add_smooth_normals(Primitive& primitive) {
    constexpr double crease_deg = 60;
    const VertexClasses points = classify_vertices(primitive.positions());
    Surface surface;
    for (const std::uint32_t vertex : points.first_vertex) surface.points.push_back(primitive.positions().vec3(vertex));
    const std::vector<std::uint32_t> indices = mapped(primitive.indices, points.of_vertex);
    for (std::size_t i = 0; i < indices.size(); i += 3)
        surface.triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
    Attribute normals{{3}, "NORMAL"};
    for (const Vec3& normal : corner_normals(surface, crease_deg)) {
        for (const double value : normal.norm() > 0.5 ? normal : Vec3::UnitY().eval())
            normals.values.push_back(static_cast<float>(value));
    }
    keep_vertices(primitive, std::vector(primitive.indices));
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    primitive.attributes.push_back(std::move(normals));
    std::ranges::sort(primitive.attributes, {}, &Attribute::name);
    weld(primitive);
}

void fix_material(Model& model, int index) {
    Material& material = model.materials[index];
    bool has_vertex_colors = false;
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.material != index || primitive.triangle_count() == 0) continue;
            has_vertex_colors |= find(primitive.attributes, "COLOR_0") != nullptr;
            if (!material.is_unlit && find(primitive.attributes, "NORMAL") == nullptr) add_smooth_normals(primitive);
        }
    }
    if (has_only_emission(material)) {
        const TextureSlot emission = *material.slot(SlotKind::emissive);
        set_slot(material, SlotKind::base_color, emission.texture);
        material.slots.back().uv_set = emission.uv_set;
        material.slots.back().transform = emission.transform;
        material.base_color = {1, 1, 1, material.base_color[3]};
    }
    if (emits_its_color(model, material)) {
        set_slot(material, SlotKind::emissive, -1);
        material.emissive = {};
        for (double& share : material.specular_color) share = std::min(share, 1.0);
    }
    if (is_metal_by_omission(material, has_vertex_colors)) material.metallic = 0;
}

void override_material(Material& material, const MaterialEdit& edit, const std::map<std::string, int>& textures) {
    for (const auto& [kind, path] : edit.maps) {
        set_slot(material, kind, textures.at(path));
        if (kind == SlotKind::emissive) material.emissive.fill(path.empty() ? 0 : 1);
    }
    material.base_color = edit.base_color.value_or(material.base_color);
    material.emissive = edit.emissive.value_or(material.emissive);
    material.metallic = edit.metallic.value_or(material.metallic);
    material.roughness = edit.roughness.value_or(material.roughness);
    material.alpha_cutoff = edit.alpha_cutoff.value_or(material.alpha_cutoff);
    material.alpha_mode = edit.alpha_mode.value_or(material.alpha_mode);
    material.is_double_sided = edit.is_double_sided.value_or(material.is_double_sided);
}

}  // namespace

Problems edit_materials(Model& model, const std::vector<MaterialEdit>& edits, const std::map<std::string, Blob>& maps) {
    if (edits.empty()) return {};
    const auto fixes_all = [](const MaterialEdit& edit) { return edit.fixes && edit.glob == "*"; };
    if (std::ranges::any_of(edits, fixes_all)) give_default_material(model);
    Problems warnings;
    std::map<std::string, int> textures{{"", -1}};
    for (const auto& [path, bytes] : maps) textures[path] = add_texture(model, path, bytes);
    for (const MaterialEdit& edit : edits) {
        bool has_matched = edit.glob.find('*') != std::string::npos;
        for (int index = 0; index < std::ssize(model.materials); ++index) {
            Material& material = model.materials[index];
            if (material.name != edit.glob && !wildcard_matches(edit.glob, material.name)) continue;
            has_matched = true;
            if (edit.fixes) fix_material(model, index);
            override_material(material, edit, textures);
        }
        if (has_matched) continue;
        std::vector<std::string> names;
        names.reserve(model.materials.size());
        for (const Material& material : model.materials) names.push_back(json_string(material.name));
        warnings.push_back({"", "unused-setting", "no material is called " + json_string(edit.glob),
                            "use one of " + some_of(names) + " in shipshape.json"});
    }
    remove_unread_textures(model);
    return warnings;
}

Problems judge_materials(const Model& model) {
    std::map<std::pair<std::string, std::string>, std::set<std::string>> found;
    const Material none;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const Material& material = primitive.material < 0 ? none : model.materials[primitive.material];
            const std::string name = material.name.empty() ? "one with no name" : material.name;
            if (has_only_emission(material)) {
                found[{"colour-in-emission", "its colour is in the emission alone, so it ignores light"}].insert(name);
            } else if (emits_its_color(model, material)) {
                found[{"emits-its-colour", "its colour map is also full emission, so it ignores light"}].insert(name);
            } else if (is_metal_by_omission(material, find(primitive.attributes, "COLOR_0") != nullptr)) {
                found[{"metal-by-omission",
                       "it does not say how metallic it is, which makes it all metal, and nearly black without an "
                       "environment map"}]
                    .insert(name);
            }
            const bool is_dense = primitive.triangle_count() >= 2000 && !material.is_unlit &&
                                  material.slot(SlotKind::base_color) != nullptr;
            if (is_dense && find(primitive.attributes, "NORMAL") == nullptr)
                found[{"no-normals", "it has no normals, so each triangle is shaded flat"}].insert(name);
        }
    }
    Problems warnings;
    for (const auto& [fault, names] : found) {
        warnings.push_back({"", fault.first,
                            fault.second + " (material: " + some_of(std::vector(names.begin(), names.end())) + ")",
                            R"(add to shipshape.json: "materials": "fix"; or "materials": false to keep it as it is)"});
    }
    return warnings;
}

}  // namespace shipshape
