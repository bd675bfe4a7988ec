#include "pipeline/source_images.h"

#include "base/limits.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

Textures form_of(const Image& image) {
    switch (file_kind(image.bytes.view())) {
        case FileKind::ktx2: return Textures::ktx2;
        case FileKind::webp: return Textures::webp;
        case FileKind::avif: return Textures::avif;
        default: return Textures::core;
    }
}

}  // namespace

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

SourceImages::SourceImages(const Normalized& input, const Recipe& recipe, BuildContext& context)
    : input_(input),
      recipe_(recipe),
      context_(context),
      drawn_(decode_textures(input.master.model, images_drawn(input.master.model))),
      entries_(input.image_uses.size()) {
    const Model& model = input.master.model;
    parallel_for(entries_.size(), [&](std::size_t index) {
        const Image& image = model.images[index];
        const ImageUse& use = input.image_uses[index];
        if (recipe.textures == Textures::keep && target_reads(recipe.target, form_of(image))) return;
        const UvTriangles islands = triangles_reading(model, static_cast<int>(index));
        const auto decoded = drawn_.find({index, use.role == TextureRole::color});
        about_image(image, [&] {
            entries_[index].encoder.emplace(
                image.bytes,
                decoded == drawn_.end() ? decode_image(image.bytes.view()) : decoded->second->levels().front(), use,
                islands, recipe.effort);
        });
        if (!context.cache.is_on()) return;
        entries_[index].hash = Hasher()
                                   .add(image.bytes.view())
                                   .add(use.role)
                                   .add(use.alpha)
                                   .add(use.cutoff)
                                   .add(use.nearest)
                                   .add(use.repeats)
                                   .add(use.is_mask)
                                   .add(bytes_of(islands))
                                   .hex();
    });
}

Blob SourceImages::encode(int image, const ImageFormat& format) {
    Entry& entry = entries_[image];
    return entry.files.get(format, [&] {
        const std::string key =
            job_key("texture").add(entry.hash).add(format.codec).add(format.longest_side).add(recipe_.effort).hex();
        std::optional<Blob> file = context_.cache.get(key);
        if (file) return *file;
        about_image(input_.master.model.images[image], [&] { file = entry.encoder->encode(format); });
        context_.cache.put(key, file->view());
        if (!entry.is_counted.exchange(true)) ++context_.textures_encoded;
        return *file;
    });
}

SourceImages::ForTier SourceImages::for_tier(const Tier& tier, const std::vector<bool>& is_needed) {
    ForTier result;
    const ImageFormat usual{recipe_.textures == Textures::keep ? limits::image_side : tier.texture_side,
                            codec_of(recipe_.textures)};
    for (int index = 0; index < std::ssize(entries_); ++index) {
        if (!entries_[index].encoder || (!is_needed.empty() && !is_needed[index])) continue;
        const bool is_srgb = input_.image_uses[index].role == TextureRole::color;
        const auto drawn = drawn_.find({index, is_srgb});
        result.indices.push_back(index);
        result.images.push_back({&*entries_[index].encoder,
                                 [this, index](const ImageFormat& format) { return encode(index, format); },
                                 drawn == drawn_.end() ? nullptr : drawn->second.get(), is_srgb, usual});
    }
    return result;
}

}  // namespace shipshape
