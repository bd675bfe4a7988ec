#include "lod/surface_color.h"

namespace shipshape {
namespace {

/// How much of a pixel one texture sample stands for.
constexpr float footprint_px = 0.7F;
/// What a turned normal does to the diffuse light, and to reflections.
constexpr float diffuse_gain = 0.03F;
constexpr float specular_gain = 0.015F;

/// Of values, each with its weight.
float weighted_median(std::vector<std::pair<float, float>>& values) {
    std::ranges::sort(values);
    float remaining = 0;
    for (const auto& [value, weight] : values) remaining += weight / 2;
    for (const auto& [value, weight] : values) {
        remaining -= weight;
        if (remaining <= 0) return value;
    }
    return 0;
}

}  // namespace

SurfaceColors::SurfaceColors(const CombinedMesh& mesh, float size_px) : mesh_(mesh), pieces_(mesh.pieces.size()) {
    // The median, by area, since a palette's faces mostly have no extent in UV and a few have much.
    std::vector<std::vector<std::pair<float, float>>> rates(pieces_.size());
    for (std::size_t i = 0; i < mesh.faces.size(); i += 1 + (rates[mesh.faces[i].piece].size() / 256)) {
        const LodFace& face = mesh.faces[i];
        const auto uv = [&](Float4 weights) { return blend(weights, mesh.uvs, face.texturing); };
        const float uv_area = std::abs(cross(uv(Float4{-1, 1, 0, 0}), uv(Float4{-1, 0, 1, 0}))[2]);
        const float area = std::sqrt(dot(mesh.area_normal(face), mesh.area_normal(face)));
        if (area > 0) rates[face.piece].emplace_back(std::sqrt(uv_area / area), area);
    }
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
        const float uv_per_px = weighted_median(rates[piece]) / size_px;
        const Attributes& attributes = mesh.pieces[piece].primitive->attributes;
        pieces_[piece].has_tint = find(attributes, "COLOR_0") != nullptr;
        if (find(attributes, mesh.pieces[piece].uv_name) != nullptr)
            pieces_[piece].pixels_per_uv = 1 / std::max(uv_per_px, 1 / size_px);
        for (std::size_t i = 0; i < Shading::input_count; ++i) {
            const MaterialInput& input = mesh.pieces[piece].shading->inputs[i];
            if (!input.texture) continue;
            const Eigen::Matrix2f steps = input.uv_transform.linear() * uv_per_px * footprint_px;
            pieces_[piece].levels[i] = std::rint(
                input.texture->level_for({steps(0, 0), steps(1, 0)}, {steps(0, 1), steps(1, 1)}, input.sampling));
        }
    }
}

Texel SurfaceColors::input_at(std::uint32_t piece, std::size_t index, Float4 uv, float blur) const {
    const MaterialInput& input = mesh_.pieces[piece].shading->inputs[index];
    if (!input.texture) return input.factor;
    const Float4 at = transformed_uv(input, uv[0], uv[1]);
    const float level =
        std::min(pieces_[piece].levels[index] + blur, static_cast<float>(input.texture->levels().size() - 1));
    return input.factor * input.texture->trilinear(at[0], at[1], level, input.sampling);
}

Float4 SurfaceColors::at(std::uint32_t piece, Float4 uv, Float4 tint, float blur) const {
    const Shading& shading = *mesh_.pieces[piece].shading;
    const Texel base = input_at(piece, Shading::base, uv, blur) * tint;
    const Float4 shown =
        rough_srgb(shading.is_unlit ? base : (base * 0.85F) + 0.02F + input_at(piece, Shading::emissive, uv, blur));
    if (shading.alpha_mode == AlphaMode::opaque) return shown;
    const float alpha = shading.alpha_mode == AlphaMode::blend ? saturate(base)[3]
                        : base[3] >= shading.alpha_cutoff      ? 1
                                                               : 0;
    return 0.5F + ((shown - 0.5F) * alpha);
}

Float4 SurfaceColors::at(const LodFace& face, Float4 weights, float blur) const {
    return at(face.piece, blend(weights, mesh_.uvs, face.texturing),
              pieces_[face.piece].has_tint ? blend(weights, mesh_.colors, face.texturing) : splat(1), blur);
}

float SurfaceColors::normal_gain(const LodFace& face, Float4 weights) const {
    const Shading& shading = *mesh_.pieces[face.piece].shading;
    if (shading.is_unlit) return 0;
    const Float4 uv = blend(weights, mesh_.uvs, face.texturing);
    const Texel surface = saturate(input_at(face.piece, Shading::metallic_roughness, uv));
    const Float4 shown = at(face, weights);
    const Float4 lit = shown - rough_srgb(input_at(face.piece, Shading::emissive, uv));
    const float brightness = dot(lit, lit) / 3;
    const float roughness = shading.clearcoat > 0 ? std::min(surface[1], shading.clearcoat_roughness) : surface[1];
    const float reflected = (surface[2] * brightness) + 0.02F;
    return (diffuse_gain * brightness) + (specular_gain * reflected / ((roughness * roughness) + 0.08F));
}

}  // namespace shipshape
