#include "rebake/source_texels.h"

namespace shipshape {
namespace {

// Weights that give a triangle's edges.
constexpr Float4 to_second{-1, 1, 0, 0};
constexpr Float4 to_third{-1, 0, 1, 0};

}  // namespace

Float4 blend(Float4 weights, const Stream& stream, const Triangle& corners) {
    Float4 sum = splat(1);
    for (std::size_t c = 0; c < stream.width; ++c)
        sum[c] = dot(weights, Float4{stream.at(corners[0])[c], stream.at(corners[1])[c], stream.at(corners[2])[c], 0});
    return sum;
}

SourceTexels::SourceTexels(const RestSurface& source, const Shading& shading, std::uint32_t triangle, float texel_m2)
    : primitive_(source.primitive),
      shading_(shading),
      triangle_(triangle),
      corners_(source.surface.triangles[triangle]),
      uvs_(find(primitive_.attributes, "TEXCOORD_0")),
      colors_(find(primitive_.attributes, "COLOR_0")),
      normals_(find(primitive_.attributes, "NORMAL")),
      tangents_(find(primitive_.attributes, "TANGENT")) {
    const auto area = static_cast<float>(source.surface.area_normal(triangle).norm());
    if (uvs_ == nullptr || area == 0) return;
    texel_uv_area_ =
        std::abs(cross(blend(to_second, *uvs_, corners_), blend(to_third, *uvs_, corners_))[2]) / area * texel_m2;
}

Texel SourceTexels::read(Shading::Input input, Float4 weights) const {
    const MaterialInput& map = shading_.inputs[input];
    if (!map.texture) return splat(1);
    const Float4 own = blend(weights, *uvs_, corners_);
    const Eigen::Vector2f uv = map.uv_transform * Eigen::Vector2f(own[0], own[1]);
    const int level = map.texture->level_for(texel_uv_area_ * std::abs(map.uv_transform.linear().determinant()));
    return map.texture->at(uv.x(), uv.y(), level, map.sampling);
}

Texel SourceTexels::texel(SlotKind kind, Float4 weights) const {
    switch (kind) {
        case SlotKind::emissive: return read(Shading::emissive, weights);
        case SlotKind::metallic_roughness: return read(Shading::metallic_roughness, weights);
        case SlotKind::occlusion: return read(Shading::occlusion, weights);
        case SlotKind::transmission: return read(Shading::transmission, weights);
        case SlotKind::team: return read(Shading::team, weights);
        default:
            return read(Shading::base, weights) * (colors_ == nullptr ? splat(1) : blend(weights, *colors_, corners_));
    }
}

Float4 SourceTexels::normal(Float4 weights) const {
    const Float4 normal = normalized(blend(weights, *normals_, corners_));
    const MaterialInput& map = shading_.inputs[Shading::normal];
    if (!map.texture) return normal;
    Float4 tangent{};
    Float4 bitangent{};
    if (tangents_ != nullptr) {
        tangent = normalized(blend(weights, *tangents_, corners_));
        bitangent = cross(normal, tangent) * (tangents_->at(corners_[0])[3] < 0 ? -1.0F : 1.0F);
    } else {
        // As an engine finds them, from how the UVs change over the triangle (Schüler 2006).
        const Float4 for_second = cross(blend(to_third, primitive_.positions(), corners_), normal);
        const Float4 for_third = cross(normal, blend(to_second, primitive_.positions(), corners_));
        const auto step = [&](Float4 edge) {
            const Float4 uv = blend(edge, *uvs_, corners_);
            return Eigen::Vector2f(map.uv_transform.linear() * Eigen::Vector2f(uv[0], uv[1]));
        };
        tangent = (for_second * step(to_second).x()) + (for_third * step(to_third).x());
        bitangent = -((for_second * step(to_second).y()) + (for_third * step(to_third).y()));
        const float scale = 1 / std::sqrt(std::max({dot(tangent, tangent), dot(bitangent, bitangent), 1e-37F}));
        tangent *= scale;
        bitangent *= scale;
    }
    const Float4 bent = (read(Shading::normal, weights) * 2) - 1;
    return normalized((normal * bent[2]) + (((tangent * bent[0]) + (bitangent * bent[1])) * map.factor[0]));
}

}  // namespace shipshape
