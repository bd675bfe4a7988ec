#include "render/lighting.h"

namespace shipshape {
namespace {

// What a white matte surface gives back: when it faces the sun, when it faces the horizon, and how much more upward.
constexpr float sun_light = 0.7F;
constexpr float sky_light = 0.52F;
constexpr float sky_slope = 0.2F;

/// Cosines to the normal; and the upward parts of the normal and of the mirrored line of sight.
struct Angles {
    Float4 sun;
    Float4 eye;
    Float4 halfway;
    Float4 normal_up;
    Float4 mirrored_up;
};

/// The reflected light is `scale` times the reflectance head on, plus `bias`.
struct Reflection {
    Float4 scale{};
    Float4 bias{};
};

/// GGX with Smith's shadowing (Walter et al. 2007), as a multiple of what a white matte surface facing the light gives.
inline Float4 highlight(Float4 to_light, Float4 to_eye, Float4 halfway, Float4 roughness) {
    const Float4 width = max(roughness * roughness, splat(0.0064F));
    const Float4 peak = (halfway * halfway * ((width * width) - 1)) + 1;
    const Float4 shadowing = (2 * to_light * to_eye * (1 - width)) + ((to_light + to_eye) * width) + 1e-6F;
    return to_light * width * width / (2 * peak * peak * shadowing);
}

/// Of the sun, and of the sky with Schlick's Fresnel term.
inline Reflection reflect(const Angles& angles, Float4 roughness, Float4 exposure) {
    const Float4 width = roughness * roughness;
    const Float4 sun = sun_light * highlight(angles.sun, angles.eye, angles.halfway, roughness);
    const Float4 upward = angles.mirrored_up + ((angles.normal_up - angles.mirrored_up) * width);
    const Float4 sky = exposure * (sky_light + (sky_slope * upward * (1.25F - (0.4F * width))));
    const Float4 grazing = (1 - angles.eye) * (1 - angles.eye);
    const Float4 fresnel = grazing * grazing * (1 - angles.eye) * (1 - roughness) * (1 - (0.5F * roughness));
    return {sun + (sky * (1 - fresnel) * (1 - (0.3F * width))), sky * fresnel};
}

/// What a model's own lights add, in each channel.
struct Lamplight {
    std::array<Float4, 3> diffuse{};
    std::array<Float4, 3> specular{};
};

Lamplight lamplight(std::span<const Light> lights, const std::array<Float4, 4>& place,
                    const std::array<Float4, 3>& normal, Float4 roughness) {
    Lamplight sum;
    for (const Light& light : lights) {
        std::array<Float4, 3> to{};
        for (int i = 0; i < 3; ++i)
            to[i] = light.is_directional ? splat(-light.direction[i]) : light.place[i] - place[i];
        const Float4 squared = max((to[0] * to[0]) + (to[1] * to[1]) + (to[2] * to[2]), splat(1e-12F));
        for (Float4& part : to) part /= sqrt(squared);
        const Float4 along =
            -((to[0] * light.direction[0]) + (to[1] * light.direction[1]) + (to[2] * light.direction[2]));
        const Float4 cone =
            saturate((along - light.outer_cosine) / std::max(light.inner_cosine - light.outer_cosine, 1e-4F));
        const Float4 far = light.range_m > 0 ? squared / (light.range_m * light.range_m) : Float4{};
        const Float4 fade = saturate(1 - (far * far));
        const Float4 strength = cone * cone * fade * fade / (std::numbers::pi_v<float> * max(squared, splat(0.01F)));
        const Float4 facing = (to[0] * normal[0]) + (to[1] * normal[1]) + (to[2] * normal[2]);
        const Float4 halfway = (facing - normal[2]) / sqrt(max(2 - (2 * to[2]), splat(1e-6F)));
        const Float4 glint = highlight(saturate(facing), saturate(-normal[2]), saturate(halfway), roughness);
        for (int c = 0; c < 3; ++c) {
            sum.diffuse[c] += light.intensity[c] * strength * saturate(facing);
            sum.specular[c] += light.intensity[c] * strength * glint;
        }
    }
    return sum;
}

}  // namespace

void light(const SurfaceBatch& batch, const Shading& shading, Float4 up, std::span<const Light> lights, LitBatch& lit) {
    const Float4 to_sun = normalized(Float4{0.55F, -0.3F, -0.78F, 0});
    const Float4 halfway = normalized(to_sun + Float4{0, 0, -1, 0});
    for (std::size_t first = 0; first < batch.count; first += 4) {
        const auto [red, green, blue, alpha] = transposed(&batch.color[first]);
        const auto [x, y, z, roughness] = transposed(&batch.normal[first]);
        const auto [glow_red, glow_green, glow_blue, metalness] = transposed(&batch.emission[first]);
        const auto [exposure, transmission, unused, spare] = transposed(&batch.shares[first]);
        const Float4 per_length = 1 / sqrt((x * x) + (y * y) + (z * z) + 1e-30F);
        const auto cosine = [&](Float4 to) { return ((x * to[0]) + (y * to[1]) + (z * to[2])) * per_length; };
        const Float4 upward = cosine(up);
        const Float4 to_eye = -z * per_length;
        const Angles angles{saturate(cosine(to_sun)), saturate(to_eye), saturate(cosine(halfway)), upward,
                            (2 * to_eye * upward) + up[2]};

        const Float4 diffuse = (sun_light * angles.sun) + (exposure * (sky_light + (0.85F * sky_slope * upward)));
        const Reflection main = reflect(angles, roughness, exposure);
        const Reflection coat =
            shading.clearcoat > 0 ? reflect(angles, splat(shading.clearcoat_roughness), exposure) : Reflection();
        const Float4 coat_light = shading.clearcoat * ((0.04F * coat.scale) + coat.bias);
        const Float4 scattered = (1 - metalness) * (1 - transmission);
        const Lamplight lamps = lights.empty() ? Lamplight()
                                               : lamplight(lights, transposed(&batch.place[first]),
                                                           {x * per_length, y * per_length, z * per_length}, roughness);
        std::array<Float4, 4> color{red, green, blue, alpha};
        std::array<Float4, 4> matte = color;
        const std::array glow{glow_red, glow_green, glow_blue};
        for (std::size_t c = 0; c < 3; ++c) {
            if (shading.is_unlit) {
                color[c] = matte[c] = rough_srgb(color[c]);
                continue;
            }
            const Float4 reflectance = shading.reflectance[c] + ((color[c] - shading.reflectance[c]) * metalness);
            matte[c] = rough_srgb((color[c] * diffuse * (1 - transmission)) + glow[c]);
            color[c] = rough_srgb((color[c] * scattered * (diffuse + lamps.diffuse[c])) +
                                  (reflectance * (main.scale + lamps.specular[c])) + main.bias + coat_light + glow[c]);
        }
        std::ranges::copy(transposed(color.data()), &lit.color[first]);
        std::ranges::copy(transposed(matte.data()), &lit.matte[first]);
    }
}

}  // namespace shipshape
