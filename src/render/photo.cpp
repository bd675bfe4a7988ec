#include "render/photo.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace shipshape {
namespace {

using Vec3f = Eigen::Vector3f;
using Weights = std::array<float, 3>;

constexpr int samples_across = 3;  ///< Of one pixel.

/// Vertices are put on a grid this much finer than the samples, so that neighbouring triangles leave no gap.
constexpr int grid_bits = 6;
constexpr std::int64_t grid = 1 << grid_bits;

constexpr float nothing = std::numeric_limits<float>::infinity();
constexpr float ambient_light = 0.44F;
constexpr float sky_light = 0.16F;
constexpr float key_light = 0.62F;

/// On that grid, where a sample is at a whole multiple of `grid`.
struct ScreenVertex {
    std::int32_t x = 0;
    std::int32_t y = 0;
    float depth = 0;
};

struct Face {
    std::uint32_t piece = 0;
    std::uint32_t triangle = 0;

    bool operator==(const Face&) const = default;
};

/// How far inside one edge of a triangle a sample is, and how that changes from sample to sample.
struct Edge {
    std::int64_t inside;
    std::int64_t across;
    std::int64_t down;
};

std::int64_t turn(const ScreenVertex& a, const ScreenVertex& b, std::int64_t x, std::int64_t y) {
    return ((std::int64_t{b.x} - a.x) * (y - a.y)) - ((std::int64_t{b.y} - a.y) * (x - a.x));
}

Texel to_lanes(const Vec3f& vector) {
    return Texel{vector.x(), vector.y(), vector.z(), 0};
}

float dot(Texel a, Texel b) {
    const Texel products = a * b;
    return products[0] + products[1] + products[2];
}

/// A coat, set up for one triangle.
class CoatReader {
public:
    CoatReader(const Subject& subject, const Coat& coat, const Attribute* uvs, const std::uint32_t* corners,
               float samples)
        : coat_(&coat) {
        if (coat.image < 0) return;
        swatch_ = &subject.swatches[coat.image];
        for (int i = 0; i < 3; ++i) {
            uvs_[i] = coat.uv_transform *
                      (uvs == nullptr ? Eigen::Vector2f::Zero().eval() : Eigen::Vector2f(uvs->at(corners[i]).data()));
        }
        const Eigen::Vector2f one = uvs_[1] - uvs_[0];
        const Eigen::Vector2f two = uvs_[2] - uvs_[0];
        level_ = swatch_->level_for(std::abs((one.x() * two.y()) - (one.y() * two.x())) / (2 * samples));
    }

    [[nodiscard]] Texel at(const Weights& weights) const {
        if (swatch_ == nullptr) return coat_->factor;
        const Eigen::Vector2f uv = (weights[0] * uvs_[0]) + (weights[1] * uvs_[1]) + (weights[2] * uvs_[2]);
        return coat_->factor * swatch_->at(uv.x(), uv.y(), level_, coat_->sampling);
    }

private:
    const Coat* coat_;
    const Swatch* swatch_ = nullptr;
    std::array<Eigen::Vector2f, 3> uvs_;
    int level_ = 0;
};

/// What one triangle's samples have in common.
struct Facet {
    Face face;
    const Paint* paint;
    std::array<ScreenVertex, 3> corners;
    float per_area;
    CoatReader base;
    CoatReader glow;
    std::array<Texel, 3> tints{};
    std::array<Texel, 3> normals{};

    [[nodiscard]] Texel color_at(const Weights& weights) const {
        return base.at(weights) * ((tints[0] * weights[0]) + (tints[1] * weights[1]) + (tints[2] * weights[2]));
    }

    [[nodiscard]] Weights weights_at(int x, int y) const {
        const float second = static_cast<float>(turn(corners[2], corners[0], x * grid, y * grid)) * per_area;
        const float third = static_cast<float>(turn(corners[0], corners[1], x * grid, y * grid)) * per_area;
        return {1 - second - third, second, third};
    }
};

/// Finds the nearest solid triangle at each sample before it shades any, so that no hidden one is shaded.
class Exposure {
public:
    Exposure(const Subject& subject, const Posed& posed, const Lens& lens, const Window& window)
        : subject_(subject),
          posed_(posed),
          width_(samples_across * window.width),
          height_(samples_across * window.height),
          to_key_(to_lanes((lens.axes.transpose() * Vec3(-0.45, -0.6, -0.66).normalized()).cast<float>())),
          depths_(static_cast<std::size_t>(width_) * height_, nothing),
          faces_(depths_.size()) {
        const Vec3 per_pixel(samples_across * grid, samples_across * grid, 1);
        const Eigen::Matrix3f linear = (per_pixel.asDiagonal() * lens.axes * lens.pixels_per_m).cast<float>();
        Vec3 centre = (lens.axes * posed.centre * lens.pixels_per_m) - Vec3(window.left, window.top, 0);
        centre = centre.cwiseProduct(per_pixel).array() - (grid / 2.0);
        const auto on_grid = [](float at) {
            return std::abs(at) < 0x1p29F ? static_cast<std::int32_t>(std::floor(at + 0.5F))
                   : at > 0               ? 1 << 29
                                          : -(1 << 29);
        };
        vertices_.reserve(posed.offsets.size());
        for (const Vec3f& offset : posed.offsets) {
            const Vec3f at = linear * offset;
            vertices_.push_back({on_grid(at.x() + static_cast<float>(centre.x())),
                                 on_grid(at.y() + static_cast<float>(centre.y())), at.z()});
        }
    }

    Photo take() {
        std::vector<std::pair<float, Face>> veils;
        for (std::uint32_t piece = 0; piece < subject_.pieces.size(); ++piece) {
            const Paint& paint = subject_.paints[subject_.pieces[piece].paint];
            for (Face face{piece, 0}; face.triangle < subject_.pieces[piece].primitive->triangle_count();
                 ++face.triangle) {
                const std::array<ScreenVertex, 3> corners = corners_of(face);
                const std::int64_t area = turn(corners[0], corners[1], corners[2].x, corners[2].y);
                if (area == 0 || (!paint.is_double_sided && !is_front(face, area))) continue;
                if (paint.alpha_mode == AlphaMode::blend) {
                    veils.emplace_back(corners[0].depth + corners[1].depth + corners[2].depth, face);
                } else {
                    draw_solid(face, corners, paint);
                }
            }
        }
        std::ranges::stable_sort(veils, std::greater(), &std::pair<float, Face>::first);
        if (!veils.empty()) veils_.resize(depths_.size());
        for (const auto& [depth, face] : veils) draw_veil(face);
        return develop();
    }

private:
    [[nodiscard]] const std::uint32_t* indices_of(const Face& face) const {
        return &subject_.pieces[face.piece].primitive->indices[3 * std::size_t{face.triangle}];
    }

    [[nodiscard]] std::array<ScreenVertex, 3> corners_of(const Face& face) const {
        const ScreenVertex* own = &vertices_[subject_.pieces[face.piece].first_vertex];
        const std::uint32_t* indices = indices_of(face);
        return {own[indices[0]], own[indices[1]], own[indices[2]]};
    }

    /// Counter-clockwise is negative, with y down.
    [[nodiscard]] bool is_front(const Face& face, std::int64_t area) const {
        return (area < 0) != posed_.is_mirrored[face.piece];
    }

    [[nodiscard]] Facet facet_of(const Face& face) const {
        const SubjectPiece& piece = subject_.pieces[face.piece];
        const Paint& paint = subject_.paints[piece.paint];
        const std::uint32_t* indices = indices_of(face);
        const std::array<ScreenVertex, 3> corners = corners_of(face);
        const std::int64_t area = turn(corners[0], corners[1], corners[2].x, corners[2].y);
        const float samples = static_cast<float>(std::abs(area)) / (2 * grid * grid);
        Facet facet{face,
                    &paint,
                    corners,
                    1 / static_cast<float>(area),
                    CoatReader(subject_, paint.base, piece.base_uvs, indices, samples),
                    CoatReader(subject_, paint.glow, piece.glow_uvs, indices, samples)};
        for (int i = 0; i < 3; ++i) {
            facet.tints[i] = Texel{1, 1, 1, 1};
            for (std::size_t c = 0; piece.colors != nullptr && c < std::min<std::size_t>(piece.colors->width, 4); ++c)
                facet.tints[i][c] = piece.colors->at(indices[i])[c];
            const Vec3f& normal = posed_.normals[piece.first_vertex + indices[i]];
            facet.normals[i] = is_front(face, area) ? to_lanes(normal) : -to_lanes(normal);
        }
        if (dot(facet.normals[0], facet.normals[0]) == 0) {
            const Vec3f* points = &posed_.offsets[piece.first_vertex];
            const Vec3f flat = (points[indices[1]] - points[indices[0]]).cross(points[indices[2]] - points[indices[0]]);
            facet.normals.fill(to_lanes(flat.stableNormalized()) * (area < 0 ? 1.0F : -1.0F));
        }
        return facet;
    }

    /// With straight alpha.
    [[nodiscard]] Texel shade(const Facet& facet, int x, int y) const {
        const Weights weights = facet.weights_at(x, y);
        const Texel color = facet.color_at(weights);
        if (facet.paint->is_unlit) return color;
        const Texel normal =
            (facet.normals[0] * weights[0]) + (facet.normals[1] * weights[1]) + (facet.normals[2] * weights[2]);
        const float along_key = std::max(dot(normal, to_key_), 0.0F);
        const float length = std::max(std::sqrt(dot(normal, normal)), std::numeric_limits<float>::min());
        const float light = ambient_light + (((sky_light * normal[1]) + (key_light * along_key)) / length);
        Texel lit = (color * light) + facet.glow.at(weights);
        lit[3] = color[3];
        return lit;
    }

    /// Calls `visit(x, y, sample, depth)` where the triangle is nearer than what is there. A sample on an edge that two
    /// triangles share goes to one of them.
    template <class Visit>
    void cover(std::array<ScreenVertex, 3> corners, const Visit& visit) const {
        auto& [a, b, c] = corners;
        const int left = std::max((std::min({a.x, b.x, c.x}) + static_cast<int>(grid) - 1) >> grid_bits, 0);
        const int right = std::min(std::max({a.x, b.x, c.x}) >> grid_bits, width_ - 1);
        const int top = std::max((std::min({a.y, b.y, c.y}) + static_cast<int>(grid) - 1) >> grid_bits, 0);
        const int bottom = std::min(std::max({a.y, b.y, c.y}) >> grid_bits, height_ - 1);
        if (left > right || top > bottom) return;
        if (turn(a, b, c.x, c.y) < 0) std::swap(b, c);
        const float per_area = 1 / static_cast<float>(turn(a, b, c.x, c.y));
        const float toward_b = (b.depth - a.depth) * per_area;
        const float toward_c = (c.depth - a.depth) * per_area;
        const auto edge = [&](const ScreenVertex& from, const ScreenVertex& to) {
            const bool owns_ties = to.y < from.y || (to.y == from.y && to.x > from.x);
            return Edge{turn(from, to, left * grid, top * grid) - (owns_ties ? 0 : 1),
                        (std::int64_t{from.y} - to.y) * grid, (std::int64_t{to.x} - from.x) * grid};
        };
        Edge facing_a = edge(b, c);
        Edge facing_b = edge(c, a);
        Edge facing_c = edge(a, b);
        for (int y = top; y <= bottom; ++y) {
            std::int64_t of_a = std::exchange(facing_a.inside, facing_a.inside + facing_a.down);
            std::int64_t of_b = std::exchange(facing_b.inside, facing_b.inside + facing_b.down);
            std::int64_t of_c = std::exchange(facing_c.inside, facing_c.inside + facing_c.down);
            int x = left;
            const auto step = [&] {
                of_a += facing_a.across;
                of_b += facing_b.across;
                of_c += facing_c.across;
            };
            for (; x <= right && (of_a | of_b | of_c) < 0; ++x) step();
            for (; x <= right && (of_a | of_b | of_c) >= 0; ++x, step()) {
                const float depth =
                    a.depth + (toward_b * static_cast<float>(of_b)) + (toward_c * static_cast<float>(of_c));
                const std::size_t sample = (static_cast<std::size_t>(y) * width_) + x;
                if (depth < depths_[sample]) visit(x, y, sample, depth);
            }
        }
    }

    void draw_solid(const Face& face, const std::array<ScreenVertex, 3>& corners, const Paint& paint) {
        const auto claim = [&](int /*x*/, int /*y*/, std::size_t sample, float depth) {
            depths_[sample] = depth;
            faces_[sample] = face;
        };
        if (paint.alpha_mode == AlphaMode::opaque) {
            cover(corners, claim);
            return;
        }
        const Facet facet = facet_of(face);
        cover(corners, [&](int x, int y, std::size_t sample, float depth) {
            if (facet.color_at(facet.weights_at(x, y))[3] >= paint.alpha_cutoff) claim(x, y, sample, depth);
        });
    }

    void draw_veil(const Face& face) {
        const Facet facet = facet_of(face);
        cover(facet.corners, [&](int x, int y, std::size_t sample, float /*depth*/) {
            Texel color = shade(facet, x, y);
            const float alpha = color[3] > 0 ? std::min(color[3], 1.0F) : 0;
            color[3] = 1;
            veils_[sample] += (color - veils_[sample]) * alpha;
        });
    }

    /// The sum of one pixel's samples, premultiplied. A triangle is shaded once for a run of them, as on a GPU.
    Texel gather(int pixel_x, int pixel_y, std::optional<Facet>& last) const {
        Texel sum{};
        float nearest = nothing;
        for (int down = 0; down < samples_across; ++down) {
            const float* row = &depths_[(static_cast<std::size_t>((samples_across * pixel_y) + down) * width_) +
                                        (samples_across * pixel_x)];
            for (int across = 0; across < samples_across; ++across) nearest = std::min(nearest, row[across]);
        }
        if (nearest == nothing && veils_.empty()) return sum;
        std::array<Face, samples_across * samples_across> seen;
        std::array<Texel, seen.size()> colors;
        std::size_t count = 0;
        // The middle comes first, since it is the best place to shade.
        for (const int down : {1, 0, 2}) {
            for (const int across : {1, 0, 2}) {
                const int x = (samples_across * pixel_x) + across;
                const int y = (samples_across * pixel_y) + down;
                const std::size_t sample = (static_cast<std::size_t>(y) * width_) + x;
                const Texel veil = veils_.empty() ? Texel{} : veils_[sample];
                sum += veil;
                if (depths_[sample] == nothing) continue;
                const Face face = faces_[sample];
                const std::size_t known = std::find(seen.begin(), seen.begin() + count, face) - seen.begin();
                if (known == count) {
                    if (!last || last->face != face) last = facet_of(face);
                    seen[count] = face;
                    colors[count] = shade(*last, x, y);
                    colors[count++][3] = 1;
                }
                sum += colors[known] * (1 - veil[3]);
            }
        }
        return sum;
    }

    [[nodiscard]] Photo develop() const {
        Photo photo{blank_pixels(width_ / samples_across, height_ / samples_across)};
        const LightTables& tables = light_tables();
        std::optional<Facet> last;
        for (int y = 0; y < photo.pixels.height; ++y) {
            for (int x = 0; x < photo.pixels.width; ++x) {
                const Texel sum = gather(x, y, last);
                std::uint8_t* rgba = &photo.pixels.rgba[4 * photo.depths.size()];
                photo.depths.push_back(depths_[(((samples_across * y) + 1) * static_cast<std::size_t>(width_)) +
                                               (samples_across * x) + 1]);
                rgba[3] = static_cast<std::uint8_t>(((sum[3] * (510.0F / (samples_across * samples_across))) + 1) / 2);
                for (int c = 0; c < 3 && rgba[3] > 0; ++c) rgba[c] = srgb_byte(sum[c] / sum[3], tables);
            }
        }
        return photo;
    }

    const Subject& subject_;
    const Posed& posed_;
    int width_;  ///< In samples.
    int height_;
    Texel to_key_;  ///< In model space.
    std::vector<ScreenVertex> vertices_;
    std::vector<float> depths_;
    std::vector<Face> faces_;
    std::vector<Texel> veils_;  ///< What is blended over each sample, premultiplied; empty when nothing is.
};

}  // namespace

Box screen_bounds(const Posed& posed, const Lens& lens) {
    const Eigen::Matrix3f axes = lens.axes.cast<float>();
    Eigen::AlignedBox3f bounds;
    for (const Vec3f& offset : posed.offsets) bounds.extend((axes * offset).eval());
    const Vec3 centre = lens.axes * posed.centre;
    return {(bounds.min().cast<double>() + centre) * lens.pixels_per_m,
            (bounds.max().cast<double>() + centre) * lens.pixels_per_m};
}

Photo photograph(const Subject& subject, const Posed& posed, const Lens& lens, const Window& window) {
    return Exposure(subject, posed, lens, window).take();
}

}  // namespace shipshape
