#include "texture/probe.h"

#include "platform/threads.h"

namespace shipshape {
namespace {

/// Single samples show more error than the pixels of a whole picture do, in which samples average out.
constexpr double averaged_share = 0.7;

SampleBuffer shade_again(const FragmentLog& log, const MipmappedTexture* original,
                         const MipmappedTexture& replacement) {
    SampleBuffer samples = *log.solid;
    for (const FragmentLog::Run& run : log.runs) {
        const Shading& shading = *run.shading;
        std::vector<std::size_t> replaced;
        for (std::size_t input = 0; input < Shading::input_count; ++input) {
            if (shading.inputs[input].texture.get() == original) replaced.push_back(input);
        }
        if (replaced.empty() && !shading.is_see_through()) continue;
        for (std::size_t i = 0; i < run.fragments.size(); ++i) {
            Fragment fragment = run.fragments[i];
            for (const std::size_t input : replaced) {
                const auto& [u, v, across, down] = run.lookups[input][i];
                const Sampling& sampling = shading.inputs[input].sampling;
                fragment.texels[input] =
                    replacement.trilinear(u, v, replacement.level_for(across, down, sampling), sampling);
            }
            samples.add(shading, fragment, run.samples[i]);
        }
        samples.flush(shading);
    }
    return samples;
}

/// As `compare` finds it, for a picture of one sample a pixel.
PictureDifference difference_from(const Picture& picture, const SampleBuffer& samples) {
    PictureDifference sum;
    for (std::size_t pixel = 0; pixel < picture.triangles.size(); ++pixel) {
        if (picture.triangles[pixel] == no_triangle) continue;
        std::array<std::uint8_t, 4> shown{};
        pack_bytes(SampleBuffer::on_background(unpack_bytes(samples[pixel].color.data())), shown.data());
        const Texel before = unpack_bytes(&picture.color.rgba[4 * pixel]);
        const Texel after = unpack_bytes(shown.data());
        sum.pixels += before[3] + after[3] > 0 ? 1 : 0;
        sum.squared_error += dot(before - after, before - after);
    }
    return sum;
}

}  // namespace

TextureProbe::TextureProbe(const RenderScene& scene, const PosedVertices& posed, double size_m, int size_px)
    : scene_(scene), posed_(posed) {
    if (scene.items.empty()) return;
    for (const Shot& shot : spot_check_shots(posed, size_m, size_px)) views_.push_back({shot});
    parallel_for(views_.size(), [&](std::size_t i) {
        views_[i].picture = draw_picture(scene, posed, views_[i].shot, &views_[i].log);
    });
}

double TextureProbe::error(const MipmappedTexture* original,
                           const std::shared_ptr<const MipmappedTexture>& replacement) const {
    const auto cuts_out = [&](const Shading& shading) {
        return shading.alpha_mode == AlphaMode::mask && shading.inputs[Shading::base].texture.get() == original;
    };
    PictureDifference sum;
    if (std::ranges::none_of(scene_.shadings, cuts_out)) {
        for (const View& view : views_)
            sum += difference_from(view.picture, shade_again(view.log, original, *replacement));
        return averaged_share * sum.mean_squared_error();
    }
    // Another cut-out shows other triangles.
    RenderScene scene = scene_;
    for (Shading& shading : scene.shadings) {
        for (MaterialInput& input : shading.inputs) {
            if (input.texture.get() == original) input.texture = replacement;
        }
    }
    for (const View& view : views_) sum += compare(view.picture, draw_picture(scene, posed_, view.shot));
    return averaged_share * sum.mean_squared_error();
}

double TextureProbe::share_of(const MipmappedTexture* texture) const {
    double all = 1e-9;
    double own = 0;
    for (const View& view : views_) {
        for (const std::uint32_t triangle : view.picture.triangles) {
            if (triangle == no_triangle) continue;
            const auto& inputs = scene_.shadings[item_of(scene_, triangle).shading].inputs;
            ++all;
            own +=
                std::ranges::any_of(inputs, [&](const MaterialInput& input) { return input.texture.get() == texture; })
                    ? 1
                    : 0;
        }
    }
    return own / all;
}

}  // namespace shipshape
