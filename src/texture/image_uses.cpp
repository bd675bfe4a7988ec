#include "texture/image_uses.h"

#include <algorithm>

namespace shipshape {
namespace {

ImageUse use_of(const Material& material, const TextureSlot& slot, const Texture& texture) {
    ImageUse use{.role = slot.role, .nearest = texture.sampling.nearest, .repeats = texture.sampling.repeats()};
    use.is_mask = slot.kind == SlotKind::team;
    if (slot.reads_alpha) use.alpha = AlphaUse::data;
    if (slot.is_base_color && material.alpha_mode == AlphaMode::blend) use.alpha = AlphaUse::blend;
    if (slot.is_base_color && material.alpha_mode == AlphaMode::mask) {
        use.alpha = AlphaUse::cutout;
        // In terms of the texture's own alpha.
        use.cutoff = std::clamp(material.alpha_cutoff / std::max(material.base_color[3], 1e-6), 0.0, 1.0);
    }
    return use;
}

/// For each original, the copies that have been made of it and their uses.
class Copies {
public:
    explicit Copies(std::size_t originals) : made_(originals) {}

    /// The copy of `original` for `use`, which is `fresh` if there is none yet.
    int find_or(int original, const ImageUse& use, int fresh) {
        auto& made = made_[original];
        const auto found = std::ranges::find(made, use, &std::pair<ImageUse, int>::first);
        return found != made.end() ? found->second : made.emplace_back(use, fresh).second;
    }

    [[nodiscard]] bool has_any(int original) const { return !made_[original].empty(); }

private:
    std::vector<std::vector<std::pair<ImageUse, int>>> made_;
};

}  // namespace

std::vector<ImageUse> separate_image_uses(Model& model) {
    std::vector<ImageUse> texture_uses;
    texture_uses.reserve(model.textures.size());
    for (const Texture& texture : model.textures) {
        texture_uses.push_back(
            {.alpha = AlphaUse::data, .nearest = texture.sampling.nearest, .repeats = texture.sampling.repeats()});
    }
    Copies textures(model.textures.size());
    for (Material& material : model.materials) {
        for (TextureSlot& slot : material.slots) {
            const Texture texture = model.textures[slot.texture];
            const ImageUse use = use_of(material, slot, texture);
            const int next = static_cast<int>(model.textures.size());
            slot.texture = textures.find_or(slot.texture, use, textures.has_any(slot.texture) ? next : slot.texture);
            if (slot.texture == next) model.textures.push_back(texture);
            texture_uses.resize(model.textures.size());
            texture_uses[slot.texture] = use;
        }
    }

    const std::vector<Image> originals = std::exchange(model.images, {});
    Copies images(originals.size());
    std::vector<ImageUse> uses;
    for (std::size_t i = 0; i < model.textures.size(); ++i) {
        const int original = model.textures[i].image;
        if (original < 0) continue;
        const int next = static_cast<int>(model.images.size());
        model.textures[i].image = images.find_or(original, texture_uses[i], next);
        if (model.textures[i].image != next) continue;
        model.images.push_back(originals[original]);
        uses.push_back(texture_uses[i]);
    }
    return uses;
}

}  // namespace shipshape
