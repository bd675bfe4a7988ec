#include "edit/maps.h"

#include <map>

namespace shipshape {
namespace {

/// They keep their order, and `references` are renumbered.
template <class Item>
void keep_referenced(std::vector<Item>& items, const std::vector<int*>& references) {
    std::map<int, int> new_index;
    for (const int* index : references) {
        if (*index >= 0) new_index[*index] = 0;
    }
    std::vector<Item> kept;
    for (auto& [before, after] : new_index) {
        after = static_cast<int>(kept.size());
        kept.push_back(std::move(items[before]));
    }
    for (int* index : references) *index = *index < 0 ? -1 : new_index[*index];
    items = std::move(kept);
}

}  // namespace

void remove_unread_textures(Model& model) {
    std::vector<int*> references;
    for (Material& material : model.materials) {
        for (TextureSlot& slot : material.slots) references.push_back(&slot.texture);
    }
    keep_referenced(model.textures, references);
    references.clear();
    for (Texture& texture : model.textures) references.push_back(&texture.image);
    keep_referenced(model.images, references);
}

int add_texture(Model& model, const std::string& name, Blob bytes) {
    model.textures.push_back({static_cast<int>(model.images.size())});
    model.images.push_back({name, std::move(bytes), name});
    return static_cast<int>(model.textures.size()) - 1;
}

int give_default_material(Model& model) {
    int added = -1;
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.material < 0) primitive.material = added = static_cast<int>(model.materials.size());
        }
    }
    if (added >= 0) model.materials.emplace_back();
    return added;
}

void set_slot(Material& material, SlotKind kind, int texture) {
    std::erase_if(material.slots, [&](const TextureSlot& slot) { return slot.kind == kind; });
    if (texture >= 0) material.slots.push_back(make_slot(kind, texture));
}

Pixels decode_texture(const Model& model, int texture) {
    Pixels pixels{1, 1, Bytes(4, 255)};
    if (texture < 0 || model.textures[texture].image < 0) return pixels;
    const Image& image = model.images[model.textures[texture].image];
    about_image(image, [&] { pixels = decode_image(image.bytes.view()); });
    return pixels;
}

Pixels mix_textures(const Model& model, std::array<int, 2> textures,
                    const std::function<TexelBytes(TexelBytes, TexelBytes)>& mix) {
    const std::array sources{decode_texture(model, textures[0]), decode_texture(model, textures[1])};
    Pixels mixed =
        blank_pixels(std::max(sources[0].width, sources[1].width), std::max(sources[0].height, sources[1].height));
    auto out = mixed.rgba.begin();
    for (std::size_t y = 0; std::cmp_less(y, mixed.height); ++y) {
        for (std::size_t x = 0; std::cmp_less(x, mixed.width); ++x) {
            const auto texel = [&](const Pixels& source) {
                return load<TexelBytes>(source.rgba, 4 * ((y * source.height / mixed.height * source.width) +
                                                          (x * source.width / mixed.width)));
            };
            out = std::ranges::copy(mix(texel(sources[0]), texel(sources[1])), out).out;
        }
    }
    return mixed;
}

}  // namespace shipshape
