#include "rebake/atlas_plan.h"

#include <map>
#include <set>

#include "geometry/weld.h"
#include "texture/islands.h"

namespace shipshape {
namespace {

/// A source with fewer has no detail that a normal map of its LODs would earn its bytes by.
constexpr std::size_t fine_relief_triangles = 30'000;

bool can_rebake(const Model& model, const Material& material, const Primitive& primitive) {
    const auto is_known = [](const Attribute& stream) {
        const std::string& name = stream.name;
        if (name == "COLOR_0")
            return std::ranges::all_of(stream.values, [](float value) { return value >= 0 && value <= 1; });
        return !name.starts_with('_') && !name.starts_with("COLOR_") &&
               (!name.starts_with("TEXCOORD_") || name == "TEXCOORD_0");
    };
    const auto is_baked = [&](const TextureSlot& slot) {
        UvTriangles triangles;
        return slot.kind != SlotKind::other && model.textures[slot.texture].image >= 0 &&
               add_uv_triangles(primitive, slot, triangles);
    };
    const auto changes_color = [](const Attributes& morph) { return find(morph, "COLOR_0") != nullptr; };
    return primitive.triangle_count() > 0 && !material.diffuse && std::ranges::all_of(primitive.attributes, is_known) &&
           std::ranges::none_of(primitive.morphs, changes_color) && std::ranges::all_of(material.slots, is_baked);
}

std::vector<MapPlan> plan_maps(const Model& model, const Material& material, std::span<const ImageUse> uses,
                               bool is_tinted, bool has_relief) {
    std::vector<MapPlan> maps;
    for (const TextureSlot& slot : material.slots) {
        const int image = model.textures[slot.texture].image;
        const auto shares_its_map = [&](SlotKind kind) {
            return kind != SlotKind::normal && (kind != SlotKind::base_color || !is_tinted);
        };
        const auto twin = std::ranges::find_if(maps, [&](const MapPlan& map) {
            return map.source_image == image && shares_its_map(map.slots.front()) && shares_its_map(slot.kind) &&
                   material.slot(map.slots.front())->transform == slot.transform;
        });
        MapPlan& map = twin == maps.end() ? maps.emplace_back(std::vector<SlotKind>(), uses[image], image) : *twin;
        map.slots.push_back(slot.kind);
    }
    if (is_tinted && material.slot(SlotKind::base_color) == nullptr) {
        constexpr std::array alpha_uses{AlphaUse::unused, AlphaUse::cutout, AlphaUse::blend};
        maps.push_back({{SlotKind::base_color},
                        {TextureRole::color, alpha_uses.at(static_cast<std::size_t>(material.alpha_mode)),
                         material.alpha_cutoff}});
    }
    if (has_relief && material.slot(SlotKind::normal) == nullptr)
        maps.push_back({{SlotKind::normal}, {TextureRole::normal}});
    for (MapPlan& map : maps) map.use.nearest = map.use.repeats = false;
    return maps;
}

/// Of triangles that hang together by their positions and by `streams`.
std::size_t count_pieces(const Primitive& primitive, std::span<const Attribute* const> streams) {
    const VertexClasses classes = classify_vertices(primitive.positions(), streams);
    const std::vector<std::uint32_t> indices = mapped(primitive.indices, classes.of_vertex);
    const std::vector<std::uint32_t> pieces =
        mapped(indices, connected_pieces(indices, 3, classes.first_vertex.size()));
    return std::set(pieces.begin(), pieces.end()).size();
}

/// An atlas has them. A palette covers next to nothing, and a trim sheet is covered many times over.
bool has_unique_texels(const Primitive& primitive, const Attribute& uvs) {
    double area = 0;
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        const auto uv = [&](std::size_t corner) {
            return Eigen::Vector2f(uvs.at(primitive.indices[i + corner]).data());
        };
        area += std::abs((uv(1) - uv(0)).cross(uv(2) - uv(0))) / 2;
    }
    return area > 0.25 && area < 1;
}

}  // namespace

std::vector<AtlasPlan> plan_atlases(const Model& model, std::span<const ImageUse> uses) {
    if (has_changing_uvs(model)) return {};
    std::map<int, std::vector<const Primitive*>> users;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) users[primitive.material].push_back(&primitive);
    }
    std::vector<AtlasPlan> atlases;
    std::map<std::vector<int>, std::size_t> atlas_of_images;
    const Material none;
    const bool has_fine_relief = drawn_triangles(model) >= fine_relief_triangles;
    for (const auto& [index, primitives] : users) {
        const Material& material = index < 0 ? none : model.materials[index];
        if (!std::ranges::all_of(primitives, [&](const Primitive* one) { return can_rebake(model, material, *one); }))
            continue;
        const auto has = [&](const char* name) {
            return std::ranges::count_if(primitives, [&](const Primitive* one) { return find(one->attributes, name); });
        };
        const bool has_normals = has("NORMAL") == std::ssize(primitives);
        AtlasPlan plan{.is_tinted = has("COLOR_0") > 0, .is_textured = !material.slots.empty()};
        if ((!plan.is_tinted && !plan.is_textured) || (!has_normals && material.slot(SlotKind::normal) != nullptr))
            continue;
        plan.maps =
            plan_maps(model, material, uses, plan.is_tinted, has_normals && !material.is_unlit && has_fine_relief);
        std::vector<int> images{plan.is_tinted ? 1 : 0};
        for (const MapPlan& map : plan.maps) {
            for (const SlotKind kind : map.slots)
                images.insert(images.end(),
                              {static_cast<int>(kind), map.source_image, static_cast<int>(map.use.alpha)});
        }
        const auto [found, is_new] = atlas_of_images.try_emplace(images, atlases.size());
        if (is_new) atlases.push_back(std::move(plan));
        atlases[found->second].materials.push_back(index);
    }
    return atlases;
}

std::vector<bool> rebaked_materials(const Model& model, std::span<const AtlasPlan> atlases) {
    std::vector<bool> is_rebaked(model.materials.size() + 1);
    for (const AtlasPlan& atlas : atlases) {
        for (const int material : atlas.materials) is_rebaked[material + 1] = true;
    }
    return is_rebaked;
}

std::vector<bool> images_kept(const Model& model, std::span<const AtlasPlan> atlases) {
    const std::vector<bool> is_rebaked = rebaked_materials(model, atlases);
    std::vector<bool> is_kept(model.images.size());
    for (std::size_t material = 0; material < model.materials.size(); ++material) {
        for (const TextureSlot& slot : model.materials[material].slots) {
            const int image = model.textures[slot.texture].image;
            if (image >= 0 && !is_rebaked[material + 1]) is_kept[image] = true;
        }
    }
    return is_kept;
}

bool is_worth_rebaking(const Model& model, std::span<const AtlasPlan> atlases) {
    constexpr std::size_t fewest_islands = 100;
    constexpr std::size_t most_island_triangles = 60;
    constexpr std::size_t dense_triangles = 20'000;
    const std::vector<bool> is_rebaked = rebaked_materials(model, atlases);
    std::size_t triangles = 0;
    std::size_t tinted = 0;
    std::size_t seam_islands = 0;
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            triangles += primitive.triangle_count();
            if (!is_rebaked[primitive.material + 1]) continue;
            if (find(primitive.attributes, "COLOR_0") != nullptr) tinted += primitive.triangle_count();
            const Attribute* uvs = find(primitive.attributes, "TEXCOORD_0");
            if (uvs == nullptr || !has_unique_texels(primitive, *uvs)) continue;
            seam_islands += count_pieces(primitive, {&uvs, 1}) - count_pieces(primitive, {});
        }
    }
    return (tinted >= dense_triangles && 2 * tinted > triangles) ||
           (seam_islands >= fewest_islands && seam_islands * most_island_triangles > triangles);
}

}  // namespace shipshape
