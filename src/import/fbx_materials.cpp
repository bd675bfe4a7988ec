#include "base/file_kind.h"
#include "base/json.h"
#include "edit/maps.h"
#include "image/png.h"
#include "import/fbx_scene.h"

namespace shipshape {
namespace {

double to_share(double value) {
    return value > 0 ? std::min(value, 1.0) : 0;
}

double value_or(const ufbx_material_map& map, double absent) {
    return map.has_value ? map.value_real : absent;
}

/// FBX's V runs up the image.
UvTransform transform_of(const ufbx_texture& texture) {
    if (!texture.has_uv_transform) return {};
    const ufbx_matrix& m = texture.uv_to_texture;
    const double across = std::hypot(m.m00, m.m10);
    if (!(across > 0)) return {};
    return {{m.m03 + m.m01, 1 - m.m13 - m.m11},
            std::atan2(m.m10, m.m00),
            {across, ((m.m00 * m.m11) - (m.m01 * m.m10)) / across}};
}

/// A height map is grey, and a normal map is blue.
bool is_normal_map(const Pixels& pixels) {
    double blueness = 0;
    for (std::size_t i = 0; i < pixels.rgba.size(); i += 4) blueness += pixels.rgba[i + 2] - pixels.rgba[i];
    return blueness > 8.0 * static_cast<double>(pixels.rgba.size());
}

/// Hair and leaves are mostly either there or not.
bool is_cutout(const Pixels& pixels) {
    std::size_t between = 0;
    for (std::size_t i = 3; i < pixels.rgba.size(); i += 4)
        between += pixels.rgba[i] > 24 && pixels.rgba[i] < 232 ? 1 : 0;
    return 4 * between < pixels.rgba.size() / 5;
}

class MaterialReader {
public:
    explicit MaterialReader(FbxScene& fbx) : fbx_(fbx), model_(fbx.model) {
        for (const ufbx_mesh* mesh : fbx.scene.meshes) {
            for (const ufbx_material* material : mesh->materials) users_.try_emplace(material, mesh);
        }
    }

    Material read(const ufbx_material& source) {
        source_ = &source;
        Material material{.name = to_text(source.name), .extras = custom_properties(source.props)};
        material.is_double_sided = source.features.double_sided.enabled;
        read_color(material);
        read_opacity(material);
        read_surface(material);
        read_emission(material);
        add_slot(material, SlotKind::occlusion, source.pbr.ambient_occlusion, texture_of(source.pbr.ambient_occlusion));
        read_relief(material);
        return material;
    }

private:
    static const ufbx_texture* file_of(const ufbx_material_map& map) {
        return map.texture != nullptr && map.texture_enabled && map.texture->file_textures.count > 0
                   ? map.texture->file_textures[0]
                   : nullptr;
    }

    /// -1 when it has none that can be used.
    int texture_of(const ufbx_material_map& map) {
        const ufbx_texture* file = file_of(map);
        if (file == nullptr) return -1;
        const std::string path =
            to_text(file->relative_filename.length > 0 ? file->relative_filename : file->absolute_filename);
        const auto [entry, is_new] = by_path_.try_emplace(path.empty() ? std::to_string(file->element_id) : path, -1);
        if (!is_new) return entry->second;
        const std::string name = path.substr(path.find_last_of("/\\") + 1);
        const auto is_image = [](const Blob& bytes) { return !image_mime_type(file_kind(bytes.view())).empty(); };
        Blob bytes = blob_of({static_cast<const char*>(file->content.data), file->content.size});
        if (const Path found = is_image(bytes) ? Path() : fbx_.companions.find(path, true); !found.empty())
            bytes = fbx_.companions.read(found);
        if (is_image(bytes)) return entry->second = add_texture(model_, name, bytes);
        const bool is_there = bytes.size() > 0 || !fbx_.companions.find(path, false).empty();
        fbx_.warnings.push_back(
            {"", "texture-dropped",
             "the texture " + name + (is_there ? " is not a PNG, JPEG or WebP" : " is missing") + ", and is left out",
             "put it beside the model as " + Path(name).stem().string() + ".png"});
        return -1;
    }

    /// Reads `texture` as `map` is read. Returns whether there is one.
    bool add_slot(Material& material, SlotKind kind, const ufbx_material_map& map, int texture) {
        const ufbx_texture* file = file_of(map);
        if (texture < 0 || file == nullptr) return false;
        set_slot(material, kind, texture);
        TextureSlot& slot = material.slots.back();
        slot.transform = transform_of(*file);
        if (const auto user = users_.find(source_); user != users_.end()) {
            const ufbx_uv_set_list& sets = user->second->uv_sets;
            for (std::size_t set = 1; set < sets.count; ++set) {
                if (file->uv_set.length > 0 && to_text(sets[set].name) == to_text(file->uv_set))
                    slot.uv_set = static_cast<int>(set);
            }
        }
        if (file->wrap_u == UFBX_WRAP_CLAMP || file->wrap_v == UFBX_WRAP_CLAMP) {
            const auto code = [](ufbx_wrap_mode mode) { return mode == UFBX_WRAP_CLAMP ? 33071 : 10497; };
            model_.textures[texture].json = to_json_text({{"sampler", model_.samplers.size()}});
            model_.samplers.push_back(to_json_text({{"wrapS", code(file->wrap_u)}, {"wrapT", code(file->wrap_v)}}));
        }
        return true;
    }

    /// In FBX a texture replaces the colour; in glTF it would be multiplied by it.
    void read_color(Material& material) {
        const ufbx_material_map& color = source_->pbr.base_color;
        if (add_slot(material, SlotKind::base_color, color, texture_of(color))) return;
        for (int c = 0; c < 3; ++c)
            material.base_color[c] =
                color.has_value ? to_share(color.value_vec3.v[c] * value_or(source_->pbr.base_factor, 1)) : 0.8;
    }

    /// Maya keeps transparency in the colour and 3ds Max in the factor, and some tools leave both at 1 for none.
    [[nodiscard]] double opacity() const {
        const ufbx_material& source = *source_;
        if (source.pbr.opacity.has_value) return to_share(source.pbr.opacity.value_real);
        if (fbx_.is_obj() || source.features.pbr.enabled) return 1;
        const double clear =
            value_or(source.fbx.transparency_factor, 0) * to_vec3(source.fbx.transparency_color.value_vec3).mean();
        return to_share(clear > 0 && clear < 1 ? 1 - clear : ufbx_find_real(&source.props, "Opacity", 1));
    }

    void read_opacity(Material& material) {
        const std::array maps{&source_->pbr.opacity, &source_->fbx.transparency_color,
                              &source_->fbx.transparency_factor};
        const auto map =
            std::ranges::find_if(maps, [&](const ufbx_material_map* one) { return texture_of(*one) >= 0; });
        if (map == maps.end()) {
            material.base_color[3] = opacity();
            if (material.base_color[3] < 0.999) material.alpha_mode = AlphaMode::blend;
            return;
        }
        const int color = texture_of(source_->pbr.base_color);
        const int mask = texture_of(**map);
        Pixels pixels = decode_texture(model_, mask);
        const bool has_alpha = !is_opaque(pixels);
        if (mask == color && !has_alpha) return;
        if (mask != color) {
            pixels = mix_textures(model_, {color, mask}, [&](TexelBytes own, TexelBytes other) {
                return TexelBytes{own[0], own[1], own[2], other[has_alpha ? 3 : 1]};
            });
            add_slot(material, SlotKind::base_color, color < 0 ? **map : source_->pbr.base_color,
                     add_texture(model_, material.name + " colour", Blob(encode_png(pixels))));
        }
        material.alpha_mode = is_cutout(pixels) ? AlphaMode::mask : AlphaMode::blend;
    }

    void read_surface(Material& material) {
        const ufbx_material_pbr_maps& pbr = source_->pbr;
        // Blender puts its roughness map where others put one of shininess.
        const bool is_shininess = source_->shader_type == UFBX_SHADER_FBX_PHONG;
        const bool is_glossiness = is_shininess || texture_of(pbr.roughness) < 0;
        const ufbx_material_map& rough = texture_of(pbr.roughness) < 0 ? pbr.glossiness : pbr.roughness;
        const std::array textures{texture_of(rough), texture_of(pbr.metalness)};
        material.roughness = textures[0] >= 0 ? 1 : to_share(value_or(pbr.roughness, 0.8));
        material.metallic = textures[1] >= 0 ? 1 : to_share(value_or(pbr.metalness, 0));
        if (textures[0] < 0 && textures[1] < 0) return;
        const Pixels packed = mix_textures(model_, textures, [&](TexelBytes roughness, TexelBytes metal) {
            return TexelBytes{
                255, static_cast<std::uint8_t>(is_glossiness && textures[0] >= 0 ? 255 - roughness[1] : roughness[1]),
                metal[2], 255};
        });
        add_slot(material, SlotKind::metallic_roughness, textures[0] >= 0 ? rough : pbr.metalness,
                 add_texture(model_, material.name + " metal and roughness", Blob(encode_png(packed))));
    }

    void read_emission(Material& material) {
        const ufbx_material_map& color = source_->pbr.emission_color;
        const bool has_map = add_slot(material, SlotKind::emissive, color, texture_of(color));
        const Vec3 light =
            (has_map ? Vec3::Ones().eval() : to_vec3(color.value_vec3)) * value_or(source_->pbr.emission_factor, 1);
        if (!light.allFinite()) return;
        material.emissive_strength = std::max(light.maxCoeff(), 1.0);
        for (int c = 0; c < 3; ++c) material.emissive[c] = to_share(light[c] / material.emissive_strength);
    }

    void read_relief(Material& material) {
        const ufbx_material_map& map =
            file_of(source_->pbr.normal_map) != nullptr ? source_->pbr.normal_map : source_->fbx.bump;
        const int texture = texture_of(map);
        if (texture < 0) return;
        if ((&map == &source_->pbr.normal_map && !fbx_.is_obj()) || is_normal_map(decode_texture(model_, texture))) {
            add_slot(material, SlotKind::normal, map, texture);
            return;
        }
        fbx_.warnings.push_back(
            {"", "texture-dropped",
             "the bump map of " + material.name + " holds heights, which glTF has no use for, and is left out",
             "convert it to a normal map of the same name"});
    }

    FbxScene& fbx_;
    Model& model_;
    const ufbx_material* source_ = nullptr;
    std::map<const ufbx_material*, const ufbx_mesh*> users_;
    std::map<std::string, int> by_path_;
};

}  // namespace

void read_fbx_materials(FbxScene& fbx) {
    MaterialReader reader(fbx);
    for (const ufbx_material* source : fbx.scene.materials) fbx.model.materials.push_back(reader.read(*source));
}

}  // namespace shipshape
