#include <algorithm>

#include "gltf/material_json.h"
#include "gltf/reader.h"

namespace shipshape {
namespace {

Sampling read_sampling(const Field& sampler) {
    const auto wrap = [&](const char* key) {
        constexpr std::uint64_t repeat = 10497;
        constexpr std::uint64_t mirrored_repeat = 33648;
        const std::uint64_t code = sampler[key].whole_or(repeat);
        return code == repeat ? Wrap::repeat : code == mirrored_repeat ? Wrap::mirror : Wrap::clamp;
    };
    constexpr std::uint64_t nearest = 9728;
    constexpr std::uint64_t linear = 9729;
    const std::uint64_t minified = sampler["minFilter"].whole_or(0);
    return {{wrap("wrapS"), wrap("wrapT")},
            sampler["magFilter"].whole_or(0) == nearest,
            minified != nearest && minified != linear};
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
    if (const Field sampler = field["sampler"])
        texture.sampling = read_sampling(reader.document["samplers"].item(sampler.index(reader.model.samplers.size())));
    return texture;
}

Image read_image(const Field& field, Reader& reader) {
    Image image{.name = field["name"].text_or(""), .extras = read_carried(field, reader).extras};
    image.label = image.name.empty() ? std::to_string(reader.model.images.size()) : image.name;
    if (!reader.accessors.has_data()) return image;
    BufferViews& views = reader.accessors.views();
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
