#include "render/picture.h"

#include <numeric>

#include "render/lighting.h"

namespace shipshape {
namespace {

constexpr float background = 128;
/// Faces this close in depth are in one plane, for all that a GPU can tell.
constexpr float contest_px = 0.006F;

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
            if (const Attribute* uvs = item.uvs[i]) {
                uvs_[i] = gradient([&](std::uint32_t vertex) {
                    const Eigen::Vector2f uv = input.uv_transform * Eigen::Vector2f(uvs->at(vertex).data());
                    return Float4{uv.x(), uv.y(), 0, 0};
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

    void add_sample(int column, int row, SurfaceBatch& batch) const {
        const float x = static_cast<float>(column) - left_;
        const float y = static_cast<float>(row) - top_;
        Float4 normal = normal_.at(x, y);
        if (const MaterialInput& map = shading_.inputs[Shading::normal]; map.texture) {
            const Float4 bent = (texel_at(Shading::normal, x, y) * 2) - 1;
            normal = normalized(normal);
            const Float4 tangent = tangent_.at(x, y);
            const Float4 bitangent = handedness_ == 0 ? bitangent_ : cross(normal, tangent) * handedness_;
            normal = (normal * bent[2]) + (((tangent * bent[0]) + (bitangent * bent[1])) * map.factor[0]);
        }
        const Texel surface = saturate(input_at(Shading::metallic_roughness, x, y));
        const MaterialInput& occlusion = shading_.inputs[Shading::occlusion];
        const std::size_t i = batch.count++;
        batch.place[i] = place_.at(x, y);
        batch.color[i] = color_at(column, row);
        batch.normal[i] = __builtin_shufflevector(normal * side_, surface, 0, 1, 2, 5);
        batch.emission[i] = __builtin_shufflevector(input_at(Shading::emissive, x, y), surface, 0, 1, 2, 6);
        if (shading_.inputs[Shading::team].texture) {
            // The team's areas are darkened, so that a picture shows a mask that has slipped or blurred.
            const float kept = 1 - (0.35F * texel_at(Shading::team, x, y)[0]);
            batch.color[i] *= Float4{kept, kept, kept, 1};
            batch.emission[i] *= Float4{kept, kept, kept, 1};
        }
        batch.shares[i] =
            Float4{occlusion.texture ? 1 + (occlusion.factor[0] * (texel_at(Shading::occlusion, x, y)[0] - 1)) : 1,
                   std::min(input_at(Shading::transmission, x, y)[0], 1.0F), 0, 0};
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

/// Finds the nearest solid triangle at each sample, and then shades triangle by triangle.
class PictureRenderer {
public:
    PictureRenderer(const RenderScene& scene, const PosedVertices& posed, const Shot& shot)
        : scene_(scene),
          posed_(posed),
          shot_(shot),
          width_(shot.samples_across * shot.window.width),
          vertices_(project(posed, shot.camera, shot.window, shot.samples_across)),
          depths_(static_cast<std::size_t>(width_) * shot.samples_across * shot.window.height,
                  std::numeric_limits<float>::infinity()),
          nearest_(depths_.size(), no_triangle),
          is_contested_(depths_.size()),
          samples_(depths_.size()) {
        for (int i = 0; i < 3; ++i) axes_[i] = to_lanes(Vec3(shot.camera.axes.col(i)));
        const auto in_view = [&](Float4 v) { return (axes_[0] * v[0]) + (axes_[1] * v[1]) + (axes_[2] * v[2]); };
        for (Light light : posed.lights) {
            light.place = in_view(light.place);
            light.direction = in_view(light.direction);
            lights_.push_back(light);
        }
    }

    Picture draw() {
        std::vector<const DrawItem*> see_through;
        for (const DrawItem& item : scene_.items) {
            if (is_see_through(shading_of(item))) {
                see_through.push_back(&item);
            } else {
                find_nearest(item);
            }
        }
        shade_nearest();
        // An engine draws glass before what is blended, and the back of each before its front.
        std::ranges::stable_partition(see_through,
                                      [&](const DrawItem* item) { return shading_of(*item).is_transmissive(); });
        for (const DrawItem* item : see_through) {
            for (const bool is_front : {false, true}) blend(*item, is_front);
        }
        return resolve();
    }

private:
    /// Premultiplied.
    struct Sample {
        std::array<std::uint8_t, 4> color{};
        std::array<std::uint8_t, 4> matte{};
    };

    static bool is_see_through(const Shading& shading) {
        return shading.alpha_mode == AlphaMode::blend || shading.is_transmissive();
    }

    [[nodiscard]] const Shading& shading_of(const DrawItem& item) const { return scene_.shadings[item.shading]; }

    struct ScreenTriangle {
        const std::uint32_t* indices;
        std::array<ScreenVertex, 3> corners;
        bool is_front;
        bool is_drawn;
    };

    [[nodiscard]] ScreenTriangle on_screen(const DrawItem& item, std::size_t triangle) const {
        const std::uint32_t* indices = &item.primitive->indices[3 * triangle];
        const ScreenVertex* own = &vertices_[item.first_vertex];
        const std::array corners{own[indices[0]], own[indices[1]], own[indices[2]]};
        const std::int64_t area = edge_function(corners[0], corners[1], corners[2].x, corners[2].y);
        const bool is_front = (area < 0) != posed_.is_mirrored[&item - scene_.items.data()];
        return {indices, corners, is_front, area != 0 && (is_front || shading_of(item).is_double_sided)};
    }

    [[nodiscard]] TriangleShader shader_of(const DrawItem& item, const ScreenTriangle& triangle) const {
        return {item,  shading_of(item),  posed_, triangle.indices, triangle.corners, triangle.is_front,
                axes_, shot_.texture_step};
    }

    void find_nearest(const DrawItem& item) {
        const Shading& shading = shading_of(item);
        const auto count = static_cast<std::uint32_t>(item.primitive->triangle_count());
        for (std::uint32_t i = 0; i < count; ++i) {
            const ScreenTriangle triangle = on_screen(item, i);
            if (!triangle.is_drawn) continue;
            const auto claim = [&](int /*x*/, int /*y*/, std::size_t sample, float depth) {
                const float lead = depths_[sample] - contest_px - depth;
                is_contested_[sample] = lead < contest_px ? 1 : 0;
                if (lead < 0) return;
                depths_[sample] = depth + contest_px;
                nearest_[sample] = item.first_triangle + i;
            };
            if (shading.alpha_mode == AlphaMode::opaque) {
                cover(triangle.corners, width_, depths_, claim);
                continue;
            }
            std::optional<TriangleShader> shader;
            cover(triangle.corners, width_, depths_, [&](int x, int y, std::size_t sample, float depth) {
                if (!shader) shader.emplace(shader_of(item, triangle));
                if (shader->color_at(x, y)[3] >= shading.alpha_cutoff) claim(x, y, sample, depth);
            });
        }
    }

    void shade_nearest() {
        // The samples of each triangle, as a list through `next`.
        std::vector<std::uint32_t> first(scene_.triangles, no_triangle);
        const std::unique_ptr<std::uint32_t[]> next = std::make_unique_for_overwrite<std::uint32_t[]>(nearest_.size());
        for (auto sample = static_cast<std::uint32_t>(nearest_.size()); sample-- > 0;) {
            if (nearest_[sample] != no_triangle) next[sample] = std::exchange(first[nearest_[sample]], sample);
        }
        for (const DrawItem& item : scene_.items) {
            const std::size_t count = item.primitive->triangle_count();
            for (std::size_t i = 0; i < count; ++i) {
                std::uint32_t sample = first[item.first_triangle + i];
                if (sample == no_triangle) continue;
                const TriangleShader shader = shader_of(item, on_screen(item, i));
                const auto width = static_cast<std::uint32_t>(width_);
                for (; sample != no_triangle; sample = next[sample])
                    add(item, shader, static_cast<int>(sample % width), static_cast<int>(sample / width), sample);
            }
            flush(item);
        }
    }

    /// Glass shows only what is solid behind it, so of its faces on one side only the nearest counts.
    void blend(const DrawItem& item, bool is_front) {
        const auto for_each_sample = [&](const auto& visit) {
            for (std::uint32_t i = 0; i < item.primitive->triangle_count(); ++i) {
                const ScreenTriangle triangle = on_screen(item, i);
                if (!triangle.is_drawn || triangle.is_front != is_front) continue;
                std::optional<TriangleShader> shader;
                cover(triangle.corners, width_, depths_, [&](int x, int y, std::size_t sample, float depth) {
                    if (!visit(sample, depth, item.first_triangle + i)) return;
                    if (!shader) shader.emplace(shader_of(item, triangle));
                    add(item, *shader, x, y, sample);
                });
            }
        };
        const bool is_glass = shading_of(item).alpha_mode != AlphaMode::blend;
        for_each_sample([&](std::size_t sample, float depth, std::uint32_t triangle) {
            if (is_glass) depths_[sample] = depth + contest_px;
            nearest_[sample] = triangle;
            return !is_glass;
        });
        if (is_glass)
            for_each_sample([&](std::size_t sample, float, std::uint32_t own) { return nearest_[sample] == own; });
        flush(item);
    }

    void add(const DrawItem& item, const TriangleShader& shader, int x, int y, std::size_t sample) {
        places_[batch_.count] = sample;
        shader.add_sample(x, y, batch_);
        if (batch_.count == SurfaceBatch::capacity) flush(item);
    }

    void flush(const DrawItem& item) {
        const Shading& shading = shading_of(item);
        light(batch_, shading, axes_[1], lights_, lit_);
        for (std::size_t i = 0; i < batch_.count; ++i) {
            Sample& sample = samples_[places_[i]];
            const auto put = [&](Texel color, std::array<std::uint8_t, 4>& bytes) {
                const float alpha = shading.alpha_mode == AlphaMode::blend ? saturate(color)[3] : 1;
                color[3] = 1;
                color *= 255;
                if (is_see_through(shading)) {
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

    static Texel on_background(Texel color) {
        return min(color + (Texel{background, background, background, 0} * (1 - (color[3] / 255))), splat(255));
    }

    [[nodiscard]] Picture resolve() const {
        const int across = shot_.samples_across;
        Picture picture{blank_pixels(shot_.window.width, shot_.window.height)};
        picture.matte = picture.color;
        picture.triangles.resize(picture.color.rgba.size() / 4);
        picture.is_contested.resize(picture.triangles.size());
        const auto step = static_cast<std::size_t>(across - 1);
        const std::array<std::size_t, 4> offsets{0, step, step * width_, step * (width_ + 1)};
        for (std::size_t y = 0, pixel = 0; y < static_cast<std::size_t>(shot_.window.height); ++y) {
            for (std::size_t x = 0; x < static_cast<std::size_t>(shot_.window.width); ++x, ++pixel) {
                const std::size_t corner = ((y * width_) + x) * across;
                std::uint32_t triangle = no_triangle;
                for (const std::size_t offset : offsets)
                    triangle = triangle == no_triangle ? nearest_[corner + offset] : triangle;
                Texel color{};
                Texel matte{};
                for (std::size_t i = 0; i < offsets.size() && triangle != no_triangle; ++i) {
                    color += unpack_bytes(samples_[corner + offsets[i]].color.data());
                    matte += unpack_bytes(samples_[corner + offsets[i]].matte.data());
                }
                picture.triangles[pixel] = triangle;
                if (is_contested_[corner] != 0) picture.is_contested[pixel] = true;
                pack_bytes(on_background(color / 4), &picture.color.rgba[4 * pixel]);
                pack_bytes(on_background(matte / 4), &picture.matte.rgba[4 * pixel]);
            }
        }
        return picture;
    }

    const RenderScene& scene_;
    const PosedVertices& posed_;
    const Shot& shot_;
    int width_;                     ///< In samples.
    std::array<Float4, 3> axes_{};  ///< The model's, as the camera sees them.
    std::vector<ScreenVertex> vertices_;
    std::vector<float> depths_;
    std::vector<std::uint32_t> nearest_;
    std::vector<std::uint8_t> is_contested_;
    std::vector<Sample> samples_;
    std::vector<Light> lights_;
    SurfaceBatch batch_{};
    LitBatch lit_{};
    std::array<std::size_t, SurfaceBatch::capacity> places_{};
};

}  // namespace

Picture draw_picture(const RenderScene& scene, const PosedVertices& posed, const Shot& shot) {
    return PictureRenderer(scene, posed, shot).draw();
}

}  // namespace shipshape
