#include "gltf/write.h"

#include <algorithm>
#include <set>

#include "base/file_kind.h"
#include "gltf/buffer_writer.h"
#include "gltf/glb.h"
#include "gltf/material_json.h"
#include "gltf/node_json.h"

namespace shipshape {
namespace {

void put_index(Json& object, const char* key, int index) {
    if (index >= 0) object[key] = index;
}

void put_json(Json& object, const char* key, const std::string& text) {
    if (!text.empty()) object[key] = from_json_text(text);
}

void put_floats(Json& object, const char* key, const std::vector<float>& values) {
    for (const float value : values) object[key].push_back(to_json_number(value));
}

Json named(const std::string& name, const Carried& carried) {
    Json object = Json::object();
    if (!name.empty()) object["name"] = name;
    put_json(object, "extras", carried.extras);
    put_json(object, "extensions", carried.extensions);
    return object;
}

Json write_node(const Node& node, BufferWriter& buffers) {
    Json object = named(node.name, node.carried);
    if (!node.children.empty()) object["children"] = node.children;
    put_transform(node, object);
    put_index(object, "mesh", node.mesh);
    put_index(object, "skin", node.skin);
    put_index(object, "camera", node.camera);
    put_floats(object, "weights", node.weights);
    for (const Attribute& attribute : node.instances) {
        object["extensions"][instancing_extension]["attributes"][attribute.name] =
            buffers.add_data(attribute, attribute.name, false);
    }
    return object;
}

Json write_attributes(const Attributes& attributes, bool is_morph, BufferWriter& buffers) {
    Json object = Json::object();
    for (const Attribute& attribute : attributes) object[attribute.name] = buffers.add_attribute(attribute, is_morph);
    return object;
}

Json write_mesh(const Mesh& mesh, BufferWriter& buffers) {
    Json object = named(mesh.name, mesh.carried);
    put_floats(object, "weights", mesh.weights);
    for (const Primitive& primitive : mesh.primitives) {
        Json piece = named("", primitive.carried);
        piece["attributes"] = write_attributes(primitive.attributes, false, buffers);
        piece["indices"] = buffers.add_indices(primitive);
        if (primitive.topology != Topology::triangles) piece["mode"] = primitive.topology == Topology::points ? 0 : 1;
        put_index(piece, "material", primitive.material);
        for (const Attributes& morph : primitive.morphs)
            piece["targets"].push_back(write_attributes(morph, true, buffers));
        object["primitives"].push_back(std::move(piece));
    }
    return object;
}

Json write_skin(const Skin& skin, BufferWriter& buffers) {
    Json object = named(skin.name, skin.carried);
    object["joints"] = skin.joints;
    put_index(object, "skeleton", skin.skeleton);
    const auto is_identity = [](const Affine& matrix) { return matrix.matrix() == Affine::Identity().matrix(); };
    if (std::ranges::all_of(skin.inverse_binds, is_identity)) return object;
    Stream matrices{16};
    for (const Affine& matrix : skin.inverse_binds) {
        const Eigen::Matrix4f full = Eigen::Affine3d(matrix).matrix().cast<float>();
        matrices.values.insert(matrices.values.end(), full.data(), full.data() + 16);
    }
    object["inverseBindMatrices"] = buffers.add_data(matrices, "matrices", false);
    return object;
}

Json write_clip(const Clip& clip, BufferWriter& buffers) {
    Json object = named(clip.name, clip.carried);
    std::map<Json, std::size_t> sampler_indices;
    for (const Track& track : clip.tracks) {
        const std::string_view path = channel_names.at(static_cast<std::size_t>(track.channel));
        const bool is_list =
            track.channel == Channel::weights || track.pointer.ends_with("/weights") || track.keys.width > 4;
        Json sampler = named("", {track.sampler_extras});
        sampler["input"] = buffers.add_times(track.times_s);
        sampler["output"] = buffers.add_data(track.keys, path, is_list);
        if (track.interpolation != Interpolation::linear) {
            sampler["interpolation"] = interpolation_names.at(static_cast<std::size_t>(track.interpolation));
        }
        const auto [entry, is_new] = sampler_indices.try_emplace(sampler, sampler_indices.size());
        if (is_new) object["samplers"].push_back(std::move(sampler));

        Json channel = named("", {track.extras});
        channel["sampler"] = entry->second;
        Json& target = channel["target"];
        target["path"] = path;
        put_index(target, "node", track.node);
        if (track.channel == Channel::pointer) target["extensions"][pointer_extension]["pointer"] = track.pointer;
        object["channels"].push_back(std::move(channel));
    }
    return object;
}

void write_materials(const Model& model, BufferWriter& buffers, Json& document) {
    for (const Material& material : model.materials) document["materials"].push_back(write_material(material));
    for (const Texture& texture : model.textures) {
        Json object = from_json_text(texture.json);
        switch (texture.image < 0 ? FileKind::empty : file_kind(model.images[texture.image].bytes.view())) {
            case FileKind::ktx2: object["extensions"][ktx2_extension]["source"] = texture.image; break;
            case FileKind::webp: object["extensions"][webp_extension]["source"] = texture.image; break;
            case FileKind::avif: object["extensions"][avif_extension]["source"] = texture.image; break;
            default: put_index(object, "source", texture.image);
        }
        document["textures"].push_back(std::move(object));
    }
    for (const Image& image : model.images) {
        Json object = named(image.name, {image.extras});
        object["mimeType"] = image_mime_type(file_kind(image.bytes.view()));
        object["bufferView"] = buffers.add_image(image.bytes);
        document["images"].push_back(std::move(object));
    }
    for (const std::string& sampler : model.samplers) document["samplers"].push_back(from_json_text(sampler));
}

Json write_asset(const Model& model) {
    Json asset = named("", model.asset);
    asset["version"] = "2.0";
    asset["generator"] = "Shipshape";
    if (!model.copyright.empty()) asset["copyright"] = model.copyright;
    if (!model.source_hash.empty()) asset["extras"]["shipshape"]["sourceHash"] = model.source_hash;
    return asset;
}

void find_extensions(const Json& value, std::set<std::string>& names) {
    if (value.is_array()) {
        for (const Json& item : value) find_extensions(item, names);
    }
    if (!value.is_object()) return;
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
        if (key == "extensions" && member.is_object()) {
            for (const auto& extension : member.items()) names.insert(extension.key());
        }
        if (key != "extras") find_extensions(member, names);
    }
}

void declare_extensions(const Model& model, bool quantized, Json& document) {
    std::set<std::string> used;
    find_extensions(document, used);
    if (model.is_single_root && model.scenes.size() == 1 && model.scenes[0].roots == std::vector{0})
        used.insert("GODOT_single_root");
    if (quantized) used.insert(quantization_extension);
    std::set<std::string> essential{meshopt_extension, quantization_extension, instancing_extension,
                                    ktx2_extension,    webp_extension,         avif_extension};
    essential.insert(model.required_extensions.begin(), model.required_extensions.end());
    for (const std::string& name : used) {
        document["extensionsUsed"].push_back(name);
        if (essential.contains(name)) document["extensionsRequired"].push_back(name);
    }
}

}  // namespace

Bytes write_glb(const Model& model, Compression compression) {
    BufferWriter buffers(compression == Compression::meshopt);
    Json document = named("", model.carried);
    document["asset"] = write_asset(model);
    put_index(document, "scene", model.scene);
    for (const Scene& scene : model.scenes) {
        Json object = named(scene.name, scene.carried);
        if (!scene.roots.empty()) object["nodes"] = scene.roots;
        document["scenes"].push_back(std::move(object));
    }
    for (const Node& node : model.nodes) document["nodes"].push_back(write_node(node, buffers));
    for (const Mesh& mesh : model.meshes) document["meshes"].push_back(write_mesh(mesh, buffers));
    for (const Skin& skin : model.skins) document["skins"].push_back(write_skin(skin, buffers));
    for (const Clip& clip : model.clips) document["animations"].push_back(write_clip(clip, buffers));
    for (const std::string& camera : model.cameras) document["cameras"].push_back(from_json_text(camera));
    write_materials(model, buffers, document);
    const Bytes binary = buffers.finish(document);
    declare_extensions(model, buffers.has_quantized_directions(), document);
    return join_glb(to_json_text(document), binary);
}

}  // namespace shipshape
