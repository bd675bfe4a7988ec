#pragma once

#include "render/rasteriser.h"
#include "render/sample_buffer.h"

namespace shipshape {

/// Where a sample reads a texture, and how far the next sample across and down is from there.
struct TextureLookup {
    float u = 0;
    float v = 0;
    std::array<float, 2> across{};
    std::array<float, 2> down{};
};

/// A value that is linear across a triangle.
struct Gradient {
    Float4 first{};  ///< At its first corner.
    Float4 across{};
    Float4 down{};

    [[nodiscard]] Float4 at(float x, float y) const { return first + (across * x) + (down * y); }
};

/// The material of one triangle, at any sample of the picture.
class TriangleShader {
public:
    TriangleShader(const DrawItem& item, const Shading& shading, const PosedVertices& posed,
                   const std::uint32_t* indices, const std::array<ScreenVertex, 3>& corners, bool is_front,
                   const std::array<Float4, 3>& axes, float texture_step)
        : shading_(shading),
          left_(static_cast<float>(corners[0].x) / subsample_grid),
          top_(static_cast<float>(corners[0].y) / subsample_grid) {
        const auto& [a, b, c] = corners;
        const float per_area = subsample_grid / static_cast<float>(edge_function(a, b, c.x, c.y));
        const Float4 edges =
            __builtin_convertvector((Int4{c.y - a.y, a.y - b.y, a.x - c.x, b.x - a.x}), Float4) * per_area;
        const auto gradient = [&](const auto& value) {
            const Float4 first = value(indices[0]);
            const Float4 second = value(indices[1]) - first;
            const Float4 third = value(indices[2]) - first;
            return Gradient{first, (second * edges[0]) + (third * edges[1]), (second * edges[2]) + (third * edges[3])};
        };
        const auto in_view = [&](const std::vector<Eigen::Vector3f>& vectors) {
            return gradient([&](std::uint32_t vertex) {
                const Eigen::Vector3f& v = vectors[item.first_vertex + vertex];
                return (axes[0] * v.x()) + (axes[1] * v.y()) + (axes[2] * v.z());
            });
        };
        for (std::size_t i = 0; i < Shading::input_count; ++i) {
            const MaterialInput& input = shading.inputs[i];
            if (!input.texture) continue;
            textured_ |= 1U << i;
            if (const Attribute* uvs = item.uvs[i]) {
                uvs_[i] = gradient([&](std::uint32_t vertex) {
                    return transformed_uv(input, uvs->at(vertex)[0], uvs->at(vertex)[1]);
                });
            }
            const Float4 across = uvs_[i].across * texture_step;
            const Float4 down = uvs_[i].down * texture_step;
            levels_[i] = input.texture->level_for({across[0], across[1]}, {down[0], down[1]}, input.sampling);
        }
        if (const Attribute* colors = item.colors) {
            tint_ = gradient([&](std::uint32_t vertex) {
                const std::span<const float> color = colors->at(vertex);
                return Float4{color[0], color[1], color[2], color.size() > 3 ? color[3] : 1};
            });
        }
        normal_ = in_view(posed.normals);
        side_ = is_front ? 1 : -1;
        const bool is_flat = dot(normal_.first, normal_.first) == 0;
        if (!is_flat && !shading.inputs[Shading::normal].texture && posed.lights.empty()) return;
        const Gradient& place = place_ = in_view(posed.offsets);
        const float unit = 1 / std::max(std::abs(place.across[0]), 1e-30F);
        const Float4 facing = normalized(cross(place.down * unit, place.across * unit));
        if (is_flat) normal_ = {facing * side_};
        if (!shading.inputs[Shading::normal].texture) return;
        if (item.tangents != nullptr && !is_flat) {
            tangent_ = in_view(posed.tangents);
            handedness_ = item.tangents->at(indices[0])[3] < 0 ? -1 : 1;
            return;
        }
        // Without tangents, an engine takes them from how the UVs change over the screen (Schüler 2006).
        const auto to_middle = [](std::int32_t sum) { return static_cast<float>(sum) / (3 * subsample_grid); };
        const Float4 normal =
            normalized(normal_.at(to_middle(b.x + c.x - (2 * a.x)), to_middle(b.y + c.y - (2 * a.y)))) * side_;
        const Float4 for_across = cross(normal, place.down * unit);
        const Float4 for_down = cross(place.across * unit, normal);
        const Gradient& uv = uvs_[Shading::normal];
        const Float4 tangent = (for_across * uv.across[0]) + (for_down * uv.down[0]);
        const Float4 bitangent = (for_across * uv.across[1]) + (for_down * uv.down[1]);
        const float scale = side_ / std::sqrt(std::max({dot(tangent, tangent), dot(bitangent, bitangent), 1e-30F}));
        tangent_ = {tangent * -scale};
        bitangent_ = bitangent * scale;
    }

    [[nodiscard]] Texel color_at(int column, int row) const {
        const float x = static_cast<float>(column) - left_;
        const float y = static_cast<float>(row) - top_;
        return input_at(Shading::base, x, y) * tint_.at(x, y);
    }

    [[nodiscard]] Fragment fragment_at(int column, int row) const {
        const float x = static_cast<float>(column) - left_;
        const float y = static_cast<float>(row) - top_;
        Fragment fragment;
        for (std::uint32_t left = textured_; left != 0; left &= left - 1) {
            const auto input = static_cast<std::size_t>(std::countr_zero(left));
            fragment.texels[input] = texel_at(input, x, y);
        }
        fragment.normal = normal_.at(x, y) * side_;
        if (shading_.inputs[Shading::normal].texture) {
            const Float4 normal = normalized(normal_.at(x, y));
            const Float4 tangent = tangent_.at(x, y);
            fragment.normal = normal * side_;
            fragment.tangent = tangent * side_;
            fragment.bitangent = (handedness_ == 0 ? bitangent_ : cross(normal, tangent) * handedness_) * side_;
        }
        fragment.tint = tint_.at(x, y);
        fragment.place = place_.at(x, y);
        return fragment;
    }

    [[nodiscard]] TextureLookup lookup_at(std::size_t input, int column, int row, float texture_step) const {
        const Gradient& uvs = uvs_[input];
        const Float4 uv = uvs.at(static_cast<float>(column) - left_, static_cast<float>(row) - top_);
        const Float4 steps = __builtin_shufflevector(uvs.across, uvs.down, 0, 1, 4, 5) * texture_step;
        return {uv[0], uv[1], {steps[0], steps[1]}, {steps[2], steps[3]}};
    }

private:
    [[nodiscard]] Texel texel_at(std::size_t i, float x, float y) const {
        const Float4 uv = uvs_[i].at(x, y);
        return shading_.inputs[i].texture->trilinear(uv[0], uv[1], levels_[i], shading_.inputs[i].sampling);
    }

    [[nodiscard]] Texel input_at(std::size_t i, float x, float y) const {
        const MaterialInput& input = shading_.inputs[i];
        return input.texture ? input.factor * texel_at(i, x, y) : input.factor;
    }

    const Shading& shading_;
    std::uint32_t textured_ = 0;  ///< A bit for each input that has a texture.
    float left_;
    float top_;
    std::array<Gradient, Shading::input_count> uvs_;
    std::array<float, Shading::input_count> levels_{};
    Gradient tint_{splat(1)};
    Gradient place_;
    Gradient normal_;
    Gradient tangent_;
    Float4 bitangent_{};
    float handedness_ = 0;  ///< 0 when `bitangent_` stands in.
    float side_ = 1;
};

}  // namespace shipshape
