#include "pipeline/texture_stage.h"

#include "base/file_kind.h"
#include "base/limits.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

ImageCodec codec_of(Textures textures) {
    switch (textures) {
        case Textures::ktx2: return ImageCodec::ktx2_auto;
        case Textures::etc1s: return ImageCodec::ktx2_etc1s;
        case Textures::uastc: return ImageCodec::ktx2_uastc;
        case Textures::webp: return ImageCodec::webp;
        case Textures::avif: return ImageCodec::avif;
        default: return ImageCodec::core;
    }
}

Textures form_of(const Image& image) {
    switch (file_kind(image.bytes.view())) {
        case FileKind::ktx2: return Textures::ktx2;
        case FileKind::webp: return Textures::webp;
        case FileKind::avif: return Textures::avif;
        default: return Textures::core;
    }
}

std::vector<Blob> build_texture(const Image& image, const ImageUse& use, const Recipe& recipe, BuildContext& context) {
    std::vector<Blob> tiers(recipe.tiers.size(), image.bytes);
    const bool keeps = recipe.textures == Textures::keep;
    if (keeps && target_reads(recipe.target, form_of(image))) return tiers;

    const ImageCodec codec = codec_of(recipe.textures);
    const std::string hash = context.cache.is_on() ? content_hash(image.bytes.view()) : "";
    const auto key_of = [&](int side) {
        return job_key("texture")
            .add(hash)
            .add(use.role)
            .add(use.alpha)
            .add(use.cutoff)
            .add(use.nearest)
            .add(use.repeats)
            .add(codec)
            .add(side)
            .add(recipe.effort)
            .hex();
    };
    std::vector<std::size_t> missing;
    std::vector<int> sides;
    for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        const int side = keeps ? limits::image_side : recipe.tiers[tier].texture_side;
        if (std::optional<Blob> cached = context.cache.get(key_of(side))) {
            tiers[tier] = std::move(*cached);
        } else {
            missing.push_back(tier);
            sides.push_back(side);
        }
    }
    if (missing.empty()) return tiers;
    about_image(image, [&] {
        const std::vector<Blob> encoded = encode_texture_tiers(image.bytes, use, codec, sides, recipe.effort);
        for (std::size_t i = 0; i < missing.size(); ++i) {
            tiers[missing[i]] = encoded[i];
            context.cache.put(key_of(sides[i]), encoded[i].view());
        }
    });
    ++context.textures_encoded;
    return tiers;
}

}  // namespace

TierImages build_textures(const Normalized& input, const Recipe& recipe, BuildContext& context) {
    TierImages images(input.image_uses.size());
    parallel_for(images.size(), [&](std::size_t i) {
        images[i] = build_texture(input.master.model.images[i], input.image_uses[i], recipe, context);
    });
    return images;
}

}  // namespace shipshape
