#include "render/sample_buffer.h"

namespace shipshape {

void SampleBuffer::add(const Shading& shading, const Fragment& fragment, std::size_t sample) {
    const auto input_at = [&](Shading::Input i) {
        const MaterialInput& input = shading.inputs[i];
        return input.texture ? input.factor * fragment.texels[i] : input.factor;
    };
    Float4 normal = fragment.normal;
    if (const MaterialInput& map = shading.inputs[Shading::normal]; map.texture) {
        const Float4 bent = (fragment.texels[Shading::normal] * 2) - 1;
        normal = (normal * bent[2]) + (((fragment.tangent * bent[0]) + (fragment.bitangent * bent[1])) * map.factor[0]);
    }
    const Texel surface = saturate(input_at(Shading::metallic_roughness));
    const MaterialInput& occlusion = shading.inputs[Shading::occlusion];
    const std::size_t i = batch_.count++;
    places_[i] = sample;
    batch_.place[i] = fragment.place;
    batch_.color[i] = input_at(Shading::base) * fragment.tint;
    batch_.normal[i] = __builtin_shufflevector(normal, surface, 0, 1, 2, 5);
    batch_.emission[i] = __builtin_shufflevector(input_at(Shading::emissive), surface, 0, 1, 2, 6);
    if (shading.inputs[Shading::team].texture) {
        // The team's areas are darkened, so that a picture shows a mask that has slipped or blurred.
        const float kept = 1 - (0.35F * fragment.texels[Shading::team][0]);
        batch_.color[i] *= Float4{kept, kept, kept, 1};
        batch_.emission[i] *= Float4{kept, kept, kept, 1};
    }
    batch_.shares[i] =
        Float4{occlusion.texture ? 1 + (occlusion.factor[0] * (fragment.texels[Shading::occlusion][0] - 1)) : 1,
               std::min(input_at(Shading::transmission)[0], 1.0F), 0, 0};
    if (batch_.count == SurfaceBatch::capacity) flush(shading);
}

void SampleBuffer::flush(const Shading& shading) {
    light(batch_, shading, up_, lights_, lit_);
    const bool is_see_through = shading.is_see_through();
    for (std::size_t i = 0; i < batch_.count; ++i) {
        Sample& sample = samples_[places_[i]];
        const auto put = [&](Texel color, std::array<std::uint8_t, 4>& bytes) {
            const float alpha = shading.alpha_mode == AlphaMode::blend ? saturate(color)[3] : 1;
            color[3] = 1;
            color *= 255;
            if (is_see_through) {
                const Texel behind = unpack_bytes(bytes.data());
                Texel passed = rough_srgb(batch_.color[i] * batch_.shares[i][1]) * on_background(behind);
                passed[3] = 0;
                color = behind + ((min(sqrt((color * color) + (passed * passed)), splat(255)) - behind) * alpha);
            }
            pack_bytes(color, bytes.data());
        };
        put(lit_.color[i], sample.color);
        put(lit_.matte[i], sample.matte);
    }
    batch_.count = 0;
}

}  // namespace shipshape
