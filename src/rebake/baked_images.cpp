#include "rebake/baked_images.h"

#include "platform/threads.h"
#include "rebake/materials.h"

namespace shipshape {
namespace {

/// For each triangle.
constexpr double tangent_bytes = 2.5;

ImageKey key_of(const RebakedModel::Map& map) {
    return {map.image, map.plan->use.role == TextureRole::color};
}

std::shared_ptr<const MipmappedTexture> constant_texture(Texel value, bool is_srgb) {
    Pixels pixels = blank_pixels(1, 1);
    pack_bytes(saturate(value) * 255, pixels.rgba.data());
    for (int c = 0; c < 3 && is_srgb; ++c) pixels.rgba[c] = srgb_byte(value[c], light_tables());
    return std::make_shared<const MipmappedTexture>(std::vector{std::move(pixels)}, is_srgb);
}

}  // namespace

BakedImages::BakedImages(const Rebaker& rebaker, RebakedModel lod, double reach_m, Effort effort)
    : lod_(std::move(lod)),
      effort_(effort),
      drafts_(rebaker.bake(lod_, 1, reach_m)),
      supersampled_([this, &rebaker, reach_m] { return rebaker.bake(lod_, 2, reach_m); }) {
    for (std::size_t i = 0; i < drafts_.size(); ++i)
        drawn_.push_back(
            std::make_shared<const MipmappedTexture>(std::vector{drafts_[i].pixels}, key_of(lod_.maps[i]).second));
}

ImageEncoder& BakedImages::encoder(std::size_t map, bool is_supersampled) {
    return *encoders_.get({map, is_supersampled}, [&] {
        return std::make_unique<ImageEncoder>(Blob(), (is_supersampled ? supersampled_.get() : drafts_)[map].pixels,
                                              lod_.maps[map].plan->use, lod_.islands[lod_.maps[map].atlas], effort_);
    });
}

/// What stands for a map that is left out. Normals and occlusion have no factor.
Texel BakedImages::factor_of(std::size_t map) const {
    const MapPlan& plan = *lod_.maps[map].plan;
    if (plan.use.role == TextureRole::normal) return Texel{0.5F, 0.5F, 1, 1};
    Texel mean = drafts_[map].mean;
    if (std::ranges::count(plan.slots, SlotKind::occlusion) > 0) mean[0] = 1;
    if (plan.use.alpha == AlphaUse::unused) mean[3] = 1;
    return mean;
}

std::vector<ImageToChoose> BakedImages::to_choose(ImageCodec codec, double most_dropped_error) {
    std::vector<ImageToChoose> images(lod_.maps.size());
    parallel_for(images.size(), [&](std::size_t i) {
        const RebakedModel::Map& map = lod_.maps[i];
        const int side = lod_.sides[map.atlas];
        const bool is_srgb = key_of(map).second;
        const bool is_normal = map.plan->use.role == TextureRole::normal;
        const bool is_added = is_normal && map.plan->source_image < 0;
        const bool may_drop = is_added || (most_dropped_error > 0 && map.plan->slots.front() != SlotKind::team);
        images[i] = {
            .encoder = &encoder(i, false),
            .encode = [this, i, side](
                          const ImageFormat& format) { return encoder(i, format.longest_side == side).encode(format); },
            .drawn = drawn_[i].get(),
            .is_srgb = is_srgb,
            .usual = {side, codec},
            .constant = may_drop ? constant_texture(factor_of(i), is_srgb) : nullptr,
            .most_constant_error = is_added ? 1 : most_dropped_error,
            .vertex_bytes = is_normal ? tangent_bytes * static_cast<double>(lod_.islands[map.atlas].size()) : 0};
    });
    return images;
}

SceneTextures BakedImages::drawn_with(SceneTextures textures) const {
    for (std::size_t i = 0; i < drawn_.size(); ++i) textures[key_of(lod_.maps[i])] = drawn_[i];
    return textures;
}

void BakedImages::apply(const ChosenImages& chosen, Model& model, SceneTextures& textures) const {
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
        const RebakedModel::Map& map = lod_.maps[i];
        model.images[map.image].bytes = chosen.files[i];
        textures[key_of(map)] = chosen.drawn[i];
        if (chosen.files[i].size() == 0) replace_by_factor(model, map.image, factor_of(i));
    }
}

}  // namespace shipshape
