#include "rebake/bake.h"

#include "lod/combined_mesh.h"
#include "platform/threads.h"
#include "rebake/source_texels.h"
#include "render/rasteriser.h"
#include "texture/alpha.h"

namespace shipshape {
namespace {

/// A triangle of the LOD, as it lies in the atlas.
struct AtlasTriangle {
    std::uint32_t primitive = 0;
    std::uint32_t triangle = 0;
    Float4 first{};   ///< Its corners' weights at the first texel,
    Float4 across{};  ///< and their steps.
    Float4 down{};
    float texel_m2 = 0;
};

/// `owners` mark the texels that were baked.
void fill_gutters(Pixels& pixels, const std::vector<std::uint32_t>& owners, const ImageUse& use) {
    const auto spread = [&](Pixels& image) {
        for (std::size_t i = 0; i < owners.size(); ++i) image.rgba[(4 * i) + 3] = owners[i] == no_triangle ? 0 : 255;
        spread_visible_color(image, {.role = use.role, .alpha = AlphaUse::blend, .repeats = false});
    };
    if (use.alpha == AlphaUse::unused) {
        spread(pixels);
        make_opaque(pixels);
        return;
    }
    Pixels alpha = pixels;
    for (std::size_t i = 0; i < alpha.rgba.size(); i += 4) alpha.rgba[i] = alpha.rgba[i + 3];
    spread(pixels);
    spread(alpha);
    for (std::size_t i = 0; i < alpha.rgba.size(); i += 4) pixels.rgba[i + 3] = alpha.rgba[i];
}

class Baker {
public:
    Baker(const AtlasPlan& plan, std::span<const BakedPrimitive> primitives, int side, int samples_across,
          double reach_m)
        : plan_(plan),
          primitives_(primitives),
          side_(side * samples_across),
          texel_samples_(samples_across * samples_across),
          owners_(static_cast<std::size_t>(side_) * side_, no_triangle),
          maps_(plan.maps.size(), {blank_pixels(side_, side_)}),
          row_sums_(maps_.size() * side_) {
        const std::vector<float> depths(owners_.size(), 1);
        for (std::uint32_t i = 0; i < primitives.size(); ++i) {
            projections_.emplace_back(primitives[i].lod, primitives[i].source, reach_m);
            for (std::uint32_t triangle = 0; triangle < primitives[i].lod.facings.size(); ++triangle)
                lay_out(i, triangle, depths);
        }
    }

    std::vector<BakedMap> bake() {
        parallel_runs(side_ / 2, 16, [&](std::size_t pair) { bake_rows(2 * static_cast<int>(pair)); });
        const auto count =
            static_cast<float>(std::max<std::size_t>(owners_.size() - std::ranges::count(owners_, no_triangle), 1));
        parallel_for(maps_.size(), [&](std::size_t map) {
            for (int y = 0; y < side_; ++y) maps_[map].mean += row_sums_[(map * side_) + y] / count;
            fill_gutters(maps_[map].pixels, owners_, plan_.maps[map].use);
        });
        return std::move(maps_);
    }

private:
    void lay_out(std::uint32_t primitive, std::uint32_t triangle, std::span<const float> depths) {
        const RestSurface& lod = primitives_[primitive].lod;
        const Attribute& uvs = *find(lod.primitive.attributes, "TEXCOORD_0");
        Eigen::Matrix3d corners;
        std::array<ScreenVertex, 3> on_grid;
        for (int i = 0; i < 3; ++i) {
            const std::span<const float> uv = uvs.at(lod.surface.triangles[triangle][i]);
            corners.col(i) << (static_cast<double>(uv[0]) * side_) - 0.5, (static_cast<double>(uv[1]) * side_) - 0.5, 1;
            on_grid[i] = {static_cast<std::int32_t>(std::lrint(corners(0, i) * subsample_grid)),
                          static_cast<std::int32_t>(std::lrint(corners(1, i) * subsample_grid))};
        }
        const auto index = static_cast<std::uint32_t>(triangles_.size());
        AtlasTriangle& laid = triangles_.emplace_back(primitive, triangle, splat(1.0F / 3));
        if (edge_function(on_grid[0], on_grid[1], on_grid[2].x, on_grid[2].y) != 0) {
            const Mat3 to_weights = corners.inverse();
            laid.across = to_lanes(Vec3(to_weights.col(0)));
            laid.down = to_lanes(Vec3(to_weights.col(1)));
            laid.first = to_lanes(Vec3(to_weights.col(2)));
            laid.texel_m2 = static_cast<float>(texel_samples_ * lod.surface.area_normal(triangle).norm() /
                                               std::abs(corners.determinant()));
            cover(on_grid, side_, depths, [&](int, int, std::size_t texel, float) { owners_[texel] = index; });
        }
        // A chart may be too thin to cover any texel's centre.
        if (lod.surface.area_normal(triangle).isZero(0)) return;
        for (const Vec3& share : {Vec3(2, 2, 2), Vec3(4, 1, 1), Vec3(1, 4, 1), Vec3(1, 1, 4)}) {
            const Vec3 at = (corners * share / 6).array().round().max(0).min(side_ - 1);
            std::uint32_t& owner = owners_[static_cast<std::size_t>((at.y() * side_) + at.x())];
            if (owner == no_triangle) owner = index;
        }
    }

    /// In squares of four texels, which mostly come from one triangle of the source.
    void bake_rows(int top) {
        std::optional<SourceTexels> source;
        std::uint32_t last_owner = no_triangle;
        for (int left = 0; left < side_; left += 2) {
            for (int i = 0; i < 4; ++i) {
                const int x = left + (i % 2);
                const int y = top + (i / 2);
                const std::uint32_t owner = owners_[(static_cast<std::size_t>(y) * side_) + x];
                if (owner == no_triangle) continue;
                const AtlasTriangle& laid = triangles_[owner];
                const BakedPrimitive& primitive = primitives_[laid.primitive];
                Float4 weights = max(
                    laid.first + (laid.across * static_cast<float>(x)) + (laid.down * static_cast<float>(y)), Float4{});
                weights /= dot(weights, splat(1));
                const bool is_same = std::exchange(last_owner, owner) == owner;
                const SurfacePlace place{laid.triangle, weights};
                const SurfacePlace found = projections_[laid.primitive].source_of(
                    place, is_same && i > 0 ? std::optional(source->triangle()) : std::nullopt);
                if (!is_same || source->triangle() != found.triangle)
                    source.emplace(primitive.source, primitive.shading, found.triangle, laid.texel_m2);
                write_texel(x, y, *source, found.weights, primitive.lod, place);
            }
        }
    }

    void write_texel(int x, int y, const SourceTexels& source, Float4 weights, const RestSurface& lod,
                     const SurfacePlace& place) {
        for (std::size_t map = 0; map < maps_.size(); ++map) {
            const SlotKind kind = plan_.maps[map].slots.front();
            const Texel texel = saturate(kind == SlotKind::normal ? to_tangent_space(source.normal(weights), lod, place)
                                                                  : source.texel(kind, weights));
            row_sums_[(map * side_) + y] += texel;
            std::uint8_t* bytes = &maps_[map].pixels.rgba[4 * ((static_cast<std::size_t>(y) * side_) + x)];
            pack_bytes(texel * 255, bytes);
            for (int c = 0; c < 3 && plan_.maps[map].use.role == TextureRole::color; ++c)
                bytes[c] = srgb_byte(texel[c], tables_);
        }
    }

    /// The inverse of what a shader does with the vectors that it is given, which are not at right angles.
    static Texel to_tangent_space(Float4 wanted, const RestSurface& lod, const SurfacePlace& place) {
        const Triangle& corners = lod.surface.triangles[place.triangle];
        const Attribute& tangents = *find(lod.primitive.attributes, "TANGENT");
        const Float4 normal = normalized(blend(place.weights, *find(lod.primitive.attributes, "NORMAL"), corners));
        const Float4 tangent = normalized(blend(place.weights, tangents, corners));
        const float sign = tangents.at(corners[0])[3];
        const Float4 bitangent = cross(normal, tangent) * sign;
        if (dot(wanted, normal) < 0) wanted -= normal * dot(wanted, normal);
        const Float4 solved{dot(wanted, cross(bitangent, normal)), dot(wanted, cross(normal, tangent)),
                            dot(wanted, cross(tangent, bitangent)), 0};
        return (normalized((solved * sign) + Float4{0, 0, 1e-3F, 0}) * 0.5F) + Float4{0.5F, 0.5F, 0.5F, 1};
    }

    const AtlasPlan& plan_;
    std::span<const BakedPrimitive> primitives_;
    int side_;  ///< In samples.
    int texel_samples_;
    std::vector<Projection> projections_;
    std::vector<AtlasTriangle> triangles_;
    std::vector<std::uint32_t> owners_;  ///< For each texel, among `triangles_`.
    std::vector<BakedMap> maps_;
    std::vector<Texel> row_sums_;  ///< Apart, so that the sum does not depend on the threads.
    const LightTables& tables_ = light_tables();
};

}  // namespace

std::vector<BakedMap> bake_maps(const AtlasPlan& plan, std::span<const BakedPrimitive> primitives, int side,
                                int samples_across, double reach_m) {
    return Baker(plan, primitives, side, samples_across, reach_m).bake();
}

}  // namespace shipshape
