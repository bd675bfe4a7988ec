#include "render/renderer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace shipshape {
namespace {

using Vec3f = Eigen::Vector3f;
using Weights = std::array<float, 3>;

constexpr int samples_across = 3;  ///< Of one pixel.

constexpr float nothing = std::numeric_limits<float>::infinity();
constexpr float ambient_light = 0.44F;
constexpr float light_from_above = 0.16F;
constexpr float key_light = 0.62F;

struct Face {
    std::uint32_t item = 0;
    std::uint32_t triangle = 0;

    bool operator==(const Face&) const = default;
};

/// A material input, set up for one triangle.
class InputSampler {
public:
    InputSampler(const MaterialInput& input, const Attribute* uvs, const std::uint32_t* corners, float samples)
        : input_(&input) {
        if (!input.texture) return;
        texture_ = input.texture.get();
        for (int i = 0; i < 3; ++i) {
            uvs_[i] = input.uv_transform *
                      (uvs == nullptr ? Eigen::Vector2f::Zero().eval() : Eigen::Vector2f(uvs->at(corners[i]).data()));
        }
        const Eigen::Vector2f one = uvs_[1] - uvs_[0];
        const Eigen::Vector2f two = uvs_[2] - uvs_[0];
        level_ = texture_->level_for(std::abs((one.x() * two.y()) - (one.y() * two.x())) / (2 * samples));
    }

    [[nodiscard]] Texel at(const Weights& weights) const {
        if (texture_ == nullptr) return input_->factor;
        const Eigen::Vector2f uv = (weights[0] * uvs_[0]) + (weights[1] * uvs_[1]) + (weights[2] * uvs_[2]);
        return input_->factor * texture_->at(uv.x(), uv.y(), level_, input_->sampling);
    }

private:
    const MaterialInput* input_;
    const MipmappedTexture* texture_ = nullptr;
    std::array<Eigen::Vector2f, 3> uvs_;
    int level_ = 0;
};

/// What one triangle's samples have in common.
struct TriangleSetup {
    Face face;
    const Shading* shading;
    std::array<ScreenVertex, 3> corners;
    float per_area;
    InputSampler base;
    InputSampler emissive;
    InputSampler team;
    std::array<Texel, 3> tints{};
    std::array<Texel, 3> normals{};

    [[nodiscard]] Texel color_at(const Weights& weights) const {
        return base.at(weights) * ((tints[0] * weights[0]) + (tints[1] * weights[1]) + (tints[2] * weights[2]));
    }

    [[nodiscard]] Weights weights_at(int x, int y) const {
        const float second =
            static_cast<float>(edge_function(corners[2], corners[0], x * subsample_grid, y * subsample_grid)) *
            per_area;
        const float third =
            static_cast<float>(edge_function(corners[0], corners[1], x * subsample_grid, y * subsample_grid)) *
            per_area;
        return {1 - second - third, second, third};
    }
};

/// Finds the nearest solid triangle at each sample before it shades any, so that no hidden one is shaded.
class Renderer {
public:
    Renderer(const RenderScene& scene, const PosedVertices& posed, const OrthoCamera& camera, const PixelRect& window)
        : scene_(scene),
          posed_(posed),
          width_(samples_across * window.width),
          height_(samples_across * window.height),
          to_key_(to_lanes(Vec3(camera.axes.transpose() * Vec3(-0.45, -0.6, -0.66).normalized()))),
          depths_(static_cast<std::size_t>(width_) * height_, nothing),
          faces_(depths_.size()),
          vertices_(project(posed, camera, window, samples_across)) {}

    Rendering take() {
        std::vector<std::pair<float, Face>> blended;
        for (std::uint32_t item = 0; item < scene_.items.size(); ++item) {
            const Shading& shading = scene_.shadings[scene_.items[item].shading];
            for (Face face{item, 0}; face.triangle < scene_.items[item].primitive->triangle_count(); ++face.triangle) {
                const std::array<ScreenVertex, 3> corners = corners_of(face);
                const std::int64_t area = edge_function(corners[0], corners[1], corners[2].x, corners[2].y);
                if (area == 0 || (!shading.is_double_sided && !is_front(face, area))) continue;
                if (shading.alpha_mode == AlphaMode::blend) {
                    blended.emplace_back(corners[0].depth + corners[1].depth + corners[2].depth, face);
                } else {
                    draw_solid(face, corners, shading);
                }
            }
        }
        std::ranges::stable_sort(blended, std::greater(), &std::pair<float, Face>::first);
        if (!blended.empty()) blended_.resize(depths_.size());
        for (const auto& [depth, face] : blended) draw_blended(face);
        return resolve_pixels();
    }

private:
    [[nodiscard]] const std::uint32_t* indices_of(const Face& face) const {
        return &scene_.items[face.item].primitive->indices[3 * std::size_t{face.triangle}];
    }

    [[nodiscard]] std::array<ScreenVertex, 3> corners_of(const Face& face) const {
        const ScreenVertex* own = &vertices_[scene_.items[face.item].first_vertex];
        const std::uint32_t* indices = indices_of(face);
        return {own[indices[0]], own[indices[1]], own[indices[2]]};
    }

    /// Counter-clockwise is negative, with y down.
    [[nodiscard]] bool is_front(const Face& face, std::int64_t area) const {
        return (area < 0) != posed_.is_mirrored[face.item];
    }

    [[nodiscard]] TriangleSetup set_up(const Face& face) const {
        const DrawItem& item = scene_.items[face.item];
        const Shading& shading = scene_.shadings[item.shading];
        const std::uint32_t* indices = indices_of(face);
        const std::array<ScreenVertex, 3> corners = corners_of(face);
        const std::int64_t area = edge_function(corners[0], corners[1], corners[2].x, corners[2].y);
        const float samples = static_cast<float>(std::abs(area)) / (2 * subsample_grid * subsample_grid);
        TriangleSetup setup{
            face,
            &shading,
            corners,
            1 / static_cast<float>(area),
            InputSampler(shading.inputs[Shading::base], item.uvs[Shading::base], indices, samples),
            InputSampler(shading.inputs[Shading::emissive], item.uvs[Shading::emissive], indices, samples),
            InputSampler(shading.inputs[Shading::team], item.uvs[Shading::team], indices, samples)};
        for (int i = 0; i < 3; ++i) {
            setup.tints[i] = Texel{1, 1, 1, 1};
            for (std::size_t c = 0; item.colors != nullptr && c < std::min<std::size_t>(item.colors->width, 4); ++c)
                setup.tints[i][c] = item.colors->at(indices[i])[c];
            const Vec3f& normal = posed_.normals[item.first_vertex + indices[i]];
            setup.normals[i] = is_front(face, area) ? to_lanes(normal) : -to_lanes(normal);
        }
        if (dot(setup.normals[0], setup.normals[0]) == 0) {
            const Vec3f* points = &posed_.offsets[item.first_vertex];
            const Vec3f flat = (points[indices[1]] - points[indices[0]]).cross(points[indices[2]] - points[indices[0]]);
            setup.normals.fill(to_lanes(Vec3f(flat.stableNormalized())) * (area < 0 ? 1.0F : -1.0F));
        }
        return setup;
    }

    /// With straight alpha.
    [[nodiscard]] Texel shade(const TriangleSetup& setup, int x, int y) const {
        const Weights weights = setup.weights_at(x, y);
        const Texel color = setup.color_at(weights);
        if (scene_.shows_team_mask) return __builtin_shufflevector(setup.team.at(weights), color, 0, 0, 0, 7);
        if (setup.shading->is_unlit) return color;
        const Texel normal =
            (setup.normals[0] * weights[0]) + (setup.normals[1] * weights[1]) + (setup.normals[2] * weights[2]);
        const float along_key = std::max(dot(normal, to_key_), 0.0F);
        const float length = std::max(std::sqrt(dot(normal, normal)), std::numeric_limits<float>::min());
        const float light = ambient_light + (((light_from_above * normal[1]) + (key_light * along_key)) / length);
        Texel lit = (color * light) + setup.emissive.at(weights);
        lit[3] = color[3];
        return lit;
    }

    void draw_solid(const Face& face, const std::array<ScreenVertex, 3>& corners, const Shading& shading) {
        const auto claim = [&](int /*x*/, int /*y*/, std::size_t sample, float depth) {
            depths_[sample] = depth;
            faces_[sample] = face;
        };
        if (shading.alpha_mode == AlphaMode::opaque) {
            cover(corners, width_, depths_, claim);
            return;
        }
        const TriangleSetup setup = set_up(face);
        cover(corners, width_, depths_, [&](int x, int y, std::size_t sample, float depth) {
            if (setup.color_at(setup.weights_at(x, y))[3] >= shading.alpha_cutoff) claim(x, y, sample, depth);
        });
    }

    void draw_blended(const Face& face) {
        const TriangleSetup setup = set_up(face);
        cover(setup.corners, width_, depths_, [&](int x, int y, std::size_t sample, float /*depth*/) {
            Texel color = shade(setup, x, y);
            const float alpha = color[3] > 0 ? std::min(color[3], 1.0F) : 0;
            color[3] = 1;
            blended_[sample] += (color - blended_[sample]) * alpha;
        });
    }

    /// The sum of one pixel's samples, premultiplied. A triangle is shaded once for a run of them, as on a GPU.
    Texel gather(int pixel_x, int pixel_y, std::optional<TriangleSetup>& last) const {
        Texel sum{};
        float nearest = nothing;
        for (int down = 0; down < samples_across; ++down) {
            const float* row = &depths_[(static_cast<std::size_t>((samples_across * pixel_y) + down) * width_) +
                                        (samples_across * pixel_x)];
            for (int across = 0; across < samples_across; ++across) nearest = std::min(nearest, row[across]);
        }
        if (nearest == nothing && blended_.empty()) return sum;
        std::array<Face, samples_across * samples_across> seen;
        std::array<Texel, seen.size()> colors;
        std::size_t count = 0;
        // The middle comes first, since it is the best place to shade.
        for (const int down : {1, 0, 2}) {
            for (const int across : {1, 0, 2}) {
                const int x = (samples_across * pixel_x) + across;
                const int y = (samples_across * pixel_y) + down;
                const std::size_t sample = (static_cast<std::size_t>(y) * width_) + x;
                const Texel over = blended_.empty() ? Texel{} : blended_[sample];
                sum += over;
                if (depths_[sample] == nothing) continue;
                const Face face = faces_[sample];
                const std::size_t known = std::find(seen.begin(), seen.begin() + count, face) - seen.begin();
                if (known == count) {
                    if (!last || last->face != face) last = set_up(face);
                    seen[count] = face;
                    colors[count] = shade(*last, x, y);
                    colors[count++][3] = 1;
                }
                sum += colors[known] * (1 - over[3]);
            }
        }
        return sum;
    }

    [[nodiscard]] Rendering resolve_pixels() const {
        Rendering rendering{blank_pixels(width_ / samples_across, height_ / samples_across)};
        const LightTables& tables = light_tables();
        std::optional<TriangleSetup> last;
        for (int y = 0; y < rendering.pixels.height; ++y) {
            for (int x = 0; x < rendering.pixels.width; ++x) {
                const Texel sum = gather(x, y, last);
                std::uint8_t* rgba = &rendering.pixels.rgba[4 * rendering.depths.size()];
                rendering.depths.push_back(depths_[(((samples_across * y) + 1) * static_cast<std::size_t>(width_)) +
                                                   (samples_across * x) + 1]);
                rgba[3] = static_cast<std::uint8_t>(((sum[3] * (510.0F / (samples_across * samples_across))) + 1) / 2);
                for (int c = 0; c < 3 && rgba[3] > 0; ++c) rgba[c] = srgb_byte(sum[c] / sum[3], tables);
            }
        }
        return rendering;
    }

    const RenderScene& scene_;
    const PosedVertices& posed_;
    int width_;  ///< In samples.
    int height_;
    Texel to_key_;  ///< In model space.
    std::vector<float> depths_;
    std::vector<Face> faces_;
    std::vector<ScreenVertex> vertices_;
    std::vector<Texel> blended_;  ///< What is blended over each sample, premultiplied; empty when nothing is.
};

}  // namespace

Rendering render(const RenderScene& scene, const PosedVertices& posed, const OrthoCamera& camera,
                 const PixelRect& window) {
    return Renderer(scene, posed, camera, window).take();
}

}  // namespace shipshape
