#include <algorithm>

#include <fmt/format.h>

#include "gltf/reader.h"

namespace shipshape {
namespace {

TextureRole role_of(std::string_view slot) {
    const std::string name = lower_case(slot);
    if (name.find("normal") != std::string::npos) return TextureRole::normal;
    const bool is_color = name.find("color") != std::string::npos || name == "emissivetexture" ||
                          name == "diffusetexture" || name == "specularglossinesstexture";
    return is_color ? TextureRole::color : TextureRole::data;
}

TextureSlot read_slot(const Field& info, const std::string& name, const Json::json_pointer& place,
                      std::size_t textures) {
    const Field transform = info["extensions"]["KHR_texture_transform"];
    TextureSlot slot{place.to_string(), info["index"].index(textures)};
    slot.uv_set =
        static_cast<int>(std::min<std::uint64_t>(transform["texCoord"].whole_or(info["texCoord"].whole_or(0)), 255));
    if (transform["scale"]) {
        const std::vector<double> scale = transform["scale"].numbers(2);
        slot.uv_scale = std::max(std::abs(scale[0]), std::abs(scale[1]));
    }
    slot.role = role_of(name);
    slot.is_base_color = name == "baseColorTexture" || name == "diffuseTexture";
    const bool is_khronos = !slot.pointer.starts_with("/extensions/") || slot.pointer.starts_with("/extensions/KHR_");
    slot.reads_alpha = !is_khronos || name == "specularTexture" || name == "sheenRoughnessTexture" ||
                       name == "specularGlossinessTexture" || name == "diffuseTransmissionTexture";
    return slot;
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
            material.slots.push_back(read_slot(member, name, place / name, textures));
        } else {
            find_slots(member, place / name, textures, material);
        }
    }
}

Material read_material(const Field& field, std::size_t textures) {
    Material material{.name = field["name"].text_or(""), .json = to_json_text(field.json())};
    find_slots(field, Json::json_pointer(), textures, material);
    if (field["alphaMode"])
        material.alpha_mode = static_cast<AlphaMode>(field["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"}));
    const double factor = field["pbrMetallicRoughness"]["baseColorFactor"].item(3).number_or(1);
    material.alpha_cutoff = std::clamp(field["alphaCutoff"].number_or(0.5) / std::max(factor, 1e-6), 0.0, 1.0);
    material.extras = text_of(field["extras"]);
    for (const auto& [name, extension] : field["extensions"].members()) material.extension_names.push_back(name);
    return material;
}

Texture read_texture(const Field& field, Reader& reader) {
    const std::size_t images = reader.model.images.size();
    Texture texture{field["source"].index_or_none(images)};
    for (const char* name : {ktx2_extension, avif_extension, webp_extension}) {
        if (const Field source = field["extensions"][name]["source"]) texture.image = source.index(images);
    }
    read_carried(field, reader);
    Json rest = field.json();
    rest.erase("source");
    rest.erase("extensions");
    texture.json = to_json_text(rest);
    if (field["sampler"]) {
        constexpr std::uint64_t nearest = 9728;
        constexpr std::uint64_t repeat = 10497;
        const Field sampler = reader.document["samplers"].item(field["sampler"].index(reader.model.samplers.size()));
        texture.nearest = sampler["magFilter"].whole_or(0) == nearest;
        texture.repeats = sampler["wrapS"].whole_or(repeat) == repeat && sampler["wrapT"].whole_or(repeat) == repeat;
    }
    return texture;
}

Image read_image(const Field& field, Reader& reader) {
    Image image{.name = field["name"].text_or(""), .extras = read_carried(field, reader).extras};
    image.label = image.name.empty() ? std::to_string(reader.model.images.size()) : image.name;
    if (!reader.accessors.has_data()) return image;
    Views& views = reader.accessors.views();
    const std::string uri = field["uri"].text_or("");
    if (views.file().resources.contains(uri)) image.label = uri;
    image.bytes = uri.empty() ? views.get(field["bufferView"]).bytes : resolve_uri(views.file(), uri);
    views.budget().charge(image.bytes.size());
    return image;
}

}  // namespace

void read_materials(Reader& reader) {
    Model& model = reader.model;
    for (const Field& field : reader.document["samplers"].items()) model.samplers.push_back(to_json_text(field.json()));
    for (const Field& field : reader.document["images"].items()) model.images.push_back(read_image(field, reader));
    for (const Field& field : reader.document["textures"].items())
        model.textures.push_back(read_texture(field, reader));
    for (const Field& field : reader.document["materials"].items()) {
        model.materials.push_back(read_material(field, model.textures.size()));
    }
}

}  // namespace shipshape
