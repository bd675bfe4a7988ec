#include "prepare/team.h"

#include <set>

#include "base/text.h"
#include "contract/own_extras.h"
#include "edit/maps.h"
#include "image/color_key.h"
#include "image/png.h"
#include "platform/threads.h"
#include "platform/wildcard.h"
#include "render/scene.h"

namespace shipshape {
namespace {

constexpr int longest_mask_side = 1024;

/// One point of the surface, which stands for `area_m2` of it.
struct PaintSample {
    Eigen::Vector2f uv;
    Vec3 color;
    double area_m2 = 0;
};

/// Where one material has its colour.
struct Paint {
    int material = 0;
    MaterialInput input;
    std::optional<TextureSlot> slot;
    std::vector<PaintSample> samples;
};

Vec3 rgb_of(Texel texel) {
    return {texel[0], texel[1], texel[2]};
}

Paint paint_of(const RenderScene& scene, int index) {
    const Material& material = scene.model->materials[index];
    const auto& inputs = scene.shadings[index + 1].inputs;
    const bool is_in_emission = rgb_of(inputs[Shading::base].factor).maxCoeff() < 0.02 &&
                                rgb_of(inputs[Shading::emissive].factor).maxCoeff() > 0;
    Paint paint{index, inputs[is_in_emission ? Shading::emissive : Shading::base]};
    if (paint.input.texture) paint.slot = *material.slot(is_in_emission ? SlotKind::emissive : SlotKind::base_color);
    return paint;
}

/// For each material, with samples that are spread evenly over the surface.
std::vector<Paint> sample_paints(const Model& model) {
    const RenderScene scene = make_render_scene(model, decode_textures(model, images_drawn(model, color_slots)));
    const PosedVertices posed = pose_scene(scene, rest_world_pose(model));
    std::vector<Paint> paints;
    paints.reserve(model.materials.size());
    for (int material = 0; material < std::ssize(model.materials); ++material)
        paints.push_back(paint_of(scene, material));
    const auto for_each_triangle = [&](const auto& visit) {
        for (const DrawItem& item : scene.items) {
            const Eigen::Vector3f* points = &posed.offsets[item.first_vertex];
            for (std::size_t i = 0; i < item.primitive->indices.size(); i += 3) {
                const std::uint32_t* c = &item.primitive->indices[i];
                visit(item, c,
                      (points[c[1]] - points[c[0]])
                              .cast<double>()
                              .cross((points[c[2]] - points[c[0]]).cast<double>())
                              .norm() /
                          2);
            }
        }
    };
    double step_m2 = 0;
    for_each_triangle([&](const DrawItem&, const std::uint32_t*, double area_m2) { step_m2 += area_m2 / 50'000; });
    if (!std::isnormal(step_m2)) return paints;
    double due_m2 = 0;
    double count = 0;
    for_each_triangle([&](const DrawItem& item, const std::uint32_t* corners, double area_m2) {
        Paint& paint = paints[item.primitive->material];
        due_m2 += area_m2;
        while (due_m2 > 0) {
            due_m2 -= step_m2;
            // Roberts's sequence, folded into the triangle.
            ++count;
            Eigen::Vector2d at(std::fmod(count * 0.7548776662, 1), std::fmod(count * 0.5698402910, 1));
            if (at.sum() > 1) at = Eigen::Vector2d::Ones() - at;
            const auto value = [&](const Attribute* stream, int c, double absent) {
                if (stream == nullptr) return absent;
                return ((1 - at.sum()) * stream->at(corners[0])[c]) + (at.x() * stream->at(corners[1])[c]) +
                       (at.y() * stream->at(corners[2])[c]);
            };
            const Attribute* uvs = find(item.primitive->attributes, paint.slot ? paint.input.uv_name : "TEXCOORD_0");
            const Eigen::Vector2f uv =
                paint.input.uv_transform * Eigen::Vector2d(value(uvs, 0, 0), value(uvs, 1, 0)).cast<float>().eval();
            const Texel texel =
                paint.slot ? paint.input.texture->at(uv.x(), uv.y(), 0, paint.input.sampling) : splat(1);
            const Vec3 tint(value(item.colors, 0, 1), value(item.colors, 1, 1), value(item.colors, 2, 1));
            paint.samples.push_back({uv, rgb_of(paint.input.factor * texel).cwiseProduct(tint), step_m2});
        }
    });
    return paints;
}

Pixels grey_image(int width, int height, const std::function<double(int x, int y)>& value_at) {
    Pixels pixels{width, height, Bytes(std::size_t{4} * width * height, 255)};
    parallel_for(height, [&](std::size_t y) {
        for (int x = 0; x < width; ++x)
            std::fill_n(&pixels.rgba[4 * ((y * width) + x)], 3, std::lround(255 * value_at(x, static_cast<int>(y))));
    });
    return pixels;
}

/// Its brightest channel, over black.
Pixels painted_mask(const Blob& file) {
    const Pixels painted = decode_image(file.view());
    return grey_image(painted.width, painted.height, [&](int x, int y) {
        const std::uint8_t* texel = &painted.rgba[4 * ((static_cast<std::size_t>(y) * painted.width) + x)];
        return *std::max_element(texel, texel + 3) * texel[3] / (255.0 * 255);
    });
}

Pixels keyed_mask(const Paint& paint, const std::function<double(const Vec3&)>& match) {
    const std::vector<Pixels>& levels = paint.input.texture->levels();
    const auto fits = [](const Pixels& level) { return std::max(level.width, level.height) <= longest_mask_side; };
    const Pixels& level = *std::ranges::find_if(levels.begin(), levels.end() - 1, fits);
    const auto& linear = light_tables().from_srgb;
    return grey_image(level.width, level.height, [&](int x, int y) {
        const std::uint8_t* texel = &level.rgba[4 * ((static_cast<std::size_t>(y) * level.width) + x)];
        return match(rgb_of(paint.input.factor * Texel{linear[texel[0]], linear[texel[1]], linear[texel[2]], 1}));
    });
}

/// It is read as the paint's own map is. Materials with equal masks share an image.
void set_mask(Model& model, const Paint& paint, const Pixels& mask, int uv_set) {
    const Blob file(encode_png(mask));
    const auto is_same = [&](const Image& image) { return std::ranges::equal(image.bytes.view(), file.view()); };
    Texture texture = paint.slot ? model.textures[paint.slot->texture] : Texture();
    texture.image = static_cast<int>(std::ranges::find_if(model.images, is_same) - model.images.begin());
    if (texture.image == std::ssize(model.images)) model.images.push_back({"team", file, "the team mask"});
    const auto twin = std::ranges::find_if(model.textures, [&](const Texture& other) {
        return other.image == texture.image && other.json == texture.json;
    });
    Material& material = model.materials[paint.material];
    set_slot(material, SlotKind::team, static_cast<int>(twin - model.textures.begin()));
    if (twin == model.textures.end()) model.textures.push_back(texture);
    material.slots.back().uv_set = uv_set;
    if (paint.slot) material.slots.back().transform = paint.slot->transform;
}

/// Vertex colours have no map to mask, so each vertex gets UVs on a ramp from black to white.
void mask_vertices(Model& model, const Paint& paint, const std::function<double(const Vec3&)>& match) {
    const auto name_of = [](int set) { return "TEXCOORD_" + std::to_string(set); };
    std::vector<Primitive*> users;
    int set = 0;
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.material != paint.material) continue;
            users.push_back(&primitive);
            while (find(primitive.attributes, name_of(set)) != nullptr) ++set;
        }
    }
    for (Primitive* primitive : users) {
        const Attribute* colors = find(primitive->attributes, "COLOR_0");
        Stream uvs{2};
        for (std::size_t v = 0; v < primitive->vertex_count(); ++v) {
            const double share =
                match(rgb_of(paint.input.factor).cwiseProduct(colors == nullptr ? Vec3::Ones() : colors->vec3(v)));
            uvs.values.insert(uvs.values.end(), {static_cast<float>(0.375 + (0.25 * share)), 0.5F});
        }
        // glTF allows no gap in the numbers of a primitive's sets.
        for (int lower = 0; lower <= set; ++lower) {
            if (find(primitive->attributes, name_of(lower)) == nullptr)
                primitive->attributes.push_back({uvs, name_of(lower)});
        }
        std::ranges::sort(primitive->attributes, {}, &Attribute::name);
    }
    set_mask(model, paint, grey_image(4, 4, [](int x, int) { return x < 2 ? 0 : 1; }), set);
}

/// Leaves those that the setting names. With no more to go by, the role `paint` of a CAD model names some.
/// Returns whether they were named.
bool choose_materials(const Model& model, const TeamSetting& setting, std::vector<Paint>& paints, Problems& warnings) {
    const auto is_called = [](const std::string& glob, const Material& material) {
        return glob == material.name || wildcard_matches(glob, material.name);
    };
    for (const std::string& glob : setting.materials) {
        if (std::ranges::any_of(model.materials, [&](const Material& one) { return is_called(glob, one); })) continue;
        std::vector<std::string> names;
        names.reserve(model.materials.size());
        for (const Material& material : model.materials) names.push_back(json_string(material.name));
        warnings.push_back({"", "unused-setting",
                            "no material is called " + json_string(glob) + ", which \"team\" names",
                            "use one of " + some_of(names) + " in shipshape.json"});
    }
    const bool is_guessed = setting.materials.empty() && !setting.color && setting.mask.empty();
    const auto is_named = [&](const Paint& paint) {
        const Material& material = model.materials[paint.material];
        if (is_guessed) return own_extra({material.extras}, "role") == "paint";
        return std::ranges::any_of(setting.materials,
                                   [&](const std::string& glob) { return is_called(glob, material); });
    };
    if (setting.materials.empty() && std::ranges::none_of(paints, is_named)) return false;
    std::erase_if(paints, std::not_fn(is_named));
    return true;
}

/// A painted mask fits one layout of UVs: that of the colour map.
void keep_one_layout(const Model& model, const TeamSetting& setting, std::vector<Paint>& paints) {
    if (std::ranges::any_of(paints, [](const Paint& paint) { return paint.slot.has_value(); }))
        std::erase_if(paints, [](const Paint& paint) { return !paint.slot; });
    std::set<const MipmappedTexture*> maps;
    std::vector<std::string> names;
    for (const Paint& paint : paints) {
        maps.insert(paint.input.texture.get());
        names.push_back(json_string(model.materials[paint.material].name));
    }
    if (maps.size() > 1 && setting.materials.empty())
        fail("the team mask " + setting.mask + " could be for any of several colour maps",
             R"(beside "mask", set "material" to one of )" + some_of(names));
    for (const Mesh& mesh : model.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (std::ranges::count(paints, primitive.material, &Paint::material) > 0 &&
                find(primitive.attributes, "TEXCOORD_0") == nullptr)
                fail("it has no UVs for the team mask " + setting.mask, R"(use "color" or "material" in its place)");
        }
    }
}

std::optional<Vec3> key_color(const TeamSetting& setting, std::span<const Paint> paints) {
    const auto& linear = light_tables().from_srgb;
    if (const auto& srgb = setting.color) return Vec3(linear[(*srgb)[0]], linear[(*srgb)[1]], linear[(*srgb)[2]]);
    std::vector<WeightedColor> colors;
    for (const Paint& paint : paints) {
        for (const PaintSample& sample : paint.samples) colors.push_back({sample.color, sample.area_m2});
    }
    return guess_team_color(colors);
}

}  // namespace

TeamAreas mark_team_areas(Model& model, const TeamSetting& setting, const Blob& painted, Problems& warnings) {
    give_default_material(model);
    for (Material& material : model.materials) set_slot(material, SlotKind::team, -1);
    std::vector<Paint> paints = sample_paints(model);
    double all_m2 = 0;
    for (const Paint& paint : paints)
        all_m2 += paint.samples.empty() ? 0 : paint.samples[0].area_m2 * std::ssize(paint.samples);
    const bool is_named = choose_materials(model, setting, paints, warnings);

    TeamAreas areas;
    std::optional<MipmappedTexture> mask;
    std::function<double(const Vec3&)> match = [&](const Vec3&) { return is_named ? 1 : 0; };
    if (!setting.mask.empty()) {
        keep_one_layout(model, setting, paints);
        about_image({.label = setting.mask}, [&] { mask.emplace(std::vector{painted_mask(painted)}, false); });
    } else if (const auto color = setting.color || !is_named ? key_color(setting, paints) : std::nullopt) {
        areas.color = hex_color(*color);
        match = [&, key = to_chroma(*color)](const Vec3& own) {
            return key_match(to_chroma(own), key, setting.tolerance);
        };
    }

    std::vector<int> marked;
    double marked_m2 = 0;
    double brightness = 0;
    for (const Paint& paint : paints) {
        double least = 1;
        double most = 0;
        for (const auto& [uv, color, area_m2] : paint.samples) {
            const double share = mask ? mask->at(uv.x(), uv.y(), 0, paint.input.sampling)[0] : match(color);
            least = std::min(least, share);
            most = std::max(most, share);
            marked_m2 += share * area_m2;
            brightness += share * area_m2 * color.maxCoeff();
        }
        if (most < 0.5) continue;
        marked.push_back(paint.material);
        if (least > 0.99 || (!mask && !paint.slot && least == most)) continue;
        if (mask || paint.slot) {
            set_mask(model, paint, mask ? mask->levels().front() : keyed_mask(paint, match),
                     paint.slot ? paint.slot->uv_set : 0);
        } else {
            mask_vertices(model, paint, match);
        }
    }
    for (const int material : marked)
        join_team(model.materials[material], std::round(1e4 * brightness / marked_m2) / 1e4);
    if (!marked.empty()) {
        areas.share = marked_m2 / all_m2;
    } else if (all_m2 > 0 && !paints.empty()) {
        warnings.push_back(
            {"", "no-team-areas", "nothing on it takes the team's colour",
             R"(give "team" another "color", a greater "tolerance", a "material" or a "mask"; or set it to false)"});
    }
    return areas;
}

}  // namespace shipshape
