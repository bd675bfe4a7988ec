#include "pipeline/lod_cache.h"

#include "gltf/material_json.h"
#include "texture/islands.h"

namespace shipshape {
namespace {

// Entries are read only by the code that wrote them, and the cache has checked them.

struct ByteWriter {
    Bytes bytes;

    void plain(const auto& value) { append_value(bytes, value); }
    void count(const auto& list) { plain(list.size()); }

    void list(const auto& values) {
        count(values);
        append(bytes, bytes_of(values));
    }

    void blob(const Blob& value) { list(value.view()); }
    void material(const Material& value) { list(to_json_text(write_material(value))); }
};

struct ByteReader {
    ByteView rest;

    void take(void* to, std::size_t size) {
        std::copy_n(rest.data(), size, static_cast<std::uint8_t*>(to));
        rest = rest.subspan(size);
    }

    void plain(auto& value) { take(&value, sizeof value); }

    void count(auto& list) {
        std::size_t size = 0;
        plain(size);
        list.resize(size);
    }

    void list(auto& values) {
        count(values);
        take(values.data(), bytes_of(values).size());
    }

    void blob(Blob& value) {
        Bytes bytes;
        list(bytes);
        value = Blob(std::move(bytes));
    }

    void material(Material& value) {
        std::string text;
        list(text);
        value = read_material(Field(from_json_text(text), ""), std::numeric_limits<int>::max());
    }
};

void visit_streams(auto& streams, auto& archive) {
    archive.count(streams);
    for (auto& stream : streams) {
        archive.list(stream.name);
        archive.plain(stream.width);
        archive.plain(stream.storage);
        archive.plain(stream.precision);
        archive.list(stream.values);
    }
}

/// One walk for both directions.
void visit_lod(auto& lod, auto& archive) {
    archive.plain(lod.triangle_target);
    archive.plain(lod.error);
    archive.plain(lod.appearance);
    archive.plain(lod.is_rebaked);
    auto& model = lod.model;
    for (auto& mesh : model.meshes) {
        for (auto& primitive : mesh.primitives) {
            archive.plain(primitive.material);
            archive.list(primitive.indices);
            visit_streams(primitive.attributes, archive);
            archive.count(primitive.morphs);
            for (auto& morph : primitive.morphs) visit_streams(morph, archive);
        }
    }
    archive.count(model.materials);
    for (auto& material : model.materials) archive.material(material);
    archive.count(model.samplers);
    for (auto& sampler : model.samplers) archive.list(sampler);
    archive.count(model.textures);
    for (auto& texture : model.textures) {
        archive.plain(texture.image);
        archive.plain(texture.sampling);
        archive.list(texture.json);
    }
    archive.count(model.images);
    for (auto& image : model.images) {
        archive.list(image.name);
        archive.list(image.extras);
        archive.blob(image.bytes);
    }
}

}  // namespace

std::string lod_input_hash(const Model& model, const std::vector<MeshInstances>& instances,
                           std::span<const WorldPose> poses) {
    Hasher hash;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        hash.add(instances[mesh].copies).add(instances[mesh].is_moved).add(model.meshes[mesh].primitives.size());
        for (const Primitive& primitive : model.meshes[mesh].primitives) {
            hash.add(primitive.topology)
                .add(bytes_of(primitive.indices))
                .add(primitive.morphs.size())
                .add(primitive.material)
                .add(primitive.carried.extensions);
            for (const Attribute* stream : all_streams(primitive))
                hash.add(stream->name).add(stream->storage).add(bytes_of(stream->values));
            for (const Attributes& morph : primitive.morphs) hash.add(morph.size());
        }
        for (const PosedInstance& shape : instances[mesh].shapes)
            hash.add(shape.pose)
                .add(bytes_of(shape.weights))
                .add(bytes_of(*shape.joints))
                .add(bytes_of(std::span(&shape.frame, 1)));
    }
    for (const WorldPose& pose : poses) {
        hash.add(bytes_of(pose.world));
        for (const std::vector<float>& weights : pose.weights) hash.add(bytes_of(weights));
    }
    const std::vector<bool> is_shown = shown_nodes(model);
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        hash.add(node.mesh)
            .add(node.skin)
            .add(static_cast<bool>(is_shown[index]))
            .add(node.carried.extensions)
            .add(bytes_of(copy_transforms(node)));
    }
    for (const Material& material : model.materials) hash.add(to_json_text(write_material(material)));
    for (const Texture& texture : model.textures) hash.add(texture.image).add(texture.json);
    for (const std::string& sampler : model.samplers) hash.add(sampler);
    for (const Image& image : model.images) hash.add(image.name).add(image.extras).add(image.bytes.view());
    return hash.add(model.carried.extensions).add(has_changing_uvs(model)).hex();
}

Bytes to_bytes(const Lod& lod) {
    ByteWriter writer;
    visit_lod(lod, writer);
    return std::move(writer.bytes);
}

Lod lod_from_bytes(ByteView bytes, const Model& master, const Tier& tier) {
    std::vector<Mesh> meshes;
    for (const Mesh& mesh : master.meshes) {
        Mesh& own =
            meshes.emplace_back(mesh.name, std::vector<Primitive>(), mesh.weights, mesh.morph_names, mesh.carried);
        for (const Primitive& primitive : mesh.primitives)
            own.primitives.push_back(
                {.topology = primitive.topology, .material = primitive.material, .carried = primitive.carried});
    }
    Lod lod{tier, with_content(master, std::move(meshes), {})};
    ByteReader reader{bytes};
    visit_lod(lod, reader);
    return lod;
}

}  // namespace shipshape
