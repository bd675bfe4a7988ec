#include "lod/samples.h"

#include "geometry/weld.h"
#include "lod/exposure.h"
#include "lod/surface_color.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Layers further apart than this share of the model are separate things.
constexpr float widest_layer_gap = 0.02F;

/// The `i`th of `count` places that cover a triangle evenly.
Float4 spread_weights(int i, int count) {
    const float from_first = std::sqrt((static_cast<float>(i) + 0.5F) / static_cast<float>(count));
    const float turns = (static_cast<float>(i) * 0.618034F) + 0.4F;
    const float across = turns - std::floor(turns);
    return Float4{1 - from_first, from_first * (1 - across), from_first * across, 0};
}

SourceSample sample_at(const CombinedMesh& mesh, std::uint32_t index, Float4 weights, float weight) {
    const LodFace& face = mesh.faces[index];
    const Float4 facing = normalized(mesh.area_normal(face));
    return {blend(weights, mesh.positions, face.points),
            mesh.pieces[face.piece].has_normals ? normalized(blend(weights, mesh.normals, face.normals)) : facing,
            facing,
            weights,
            blend(weights, mesh.uvs, face.texturing),
            index,
            face.piece,
            weight};
}

/// Tips, corners and rims: where faces turn sharply, or do not close round the point.
std::vector<bool> find_sharp_points(const CombinedMesh& mesh) {
    std::vector<Float4> normals(mesh.positions.size());
    std::vector<std::uint32_t> unpaired(mesh.positions.size());
    for (const LodFace& face : mesh.faces) {
        Float4 normal = normalized(mesh.area_normal(face));
        normal[3] = 1;
        for (int i = 0; i < 3; ++i) {
            Float4& sum = normals[face.points[i]];
            const bool is_flipped = mesh.pieces[face.piece].shading->is_double_sided && dot(sum, normal) < 0;
            sum += is_flipped ? normal * Float4{-1, -1, -1, 1} : normal;
            unpaired[face.points[i]] ^= face.points[(i + 1) % 3] ^ face.points[(i + 2) % 3];
        }
    }
    std::vector<bool> is_sharp(normals.size());
    for (std::size_t point = 0; point < normals.size(); ++point) {
        const Float4 sum = normals[point];
        is_sharp[point] = unpaired[point] != 0 || dot(sum, sum) < 0.8F * sum[3] * sum[3];
    }
    return is_sharp;
}

void find_layers(const CombinedMesh& mesh, const Bvh& bvh, const SurfaceColors& colors, const SampledSurface& surface,
                 SourceSample& sample) {
    if (sample.weight == 0 || dot(sample.facing, sample.facing) < 0.5F) return;
    const LodFace& own = mesh.faces[sample.face];
    const auto shows_the_same_way = [&](std::uint32_t index) {
        const LodFace& other = mesh.faces[index];
        const float cosine = dot(normalized(mesh.area_normal(other)), sample.facing);
        const bool is_twin = std::ranges::is_permutation(other.points, own.points);
        return !is_twin && (mesh.pieces[other.piece].shading->is_double_sided ? std::abs(cosine) : cosine) > 0.7F;
    };
    for (const float side : {-1.0F, 1.0F}) {
        const Vec3 direction = to_vec3(sample.facing * side);
        const auto hit = bvh.first_crossing(to_vec3(sample.position), direction, widest_layer_gap, shows_the_same_way);
        if (!hit) continue;
        const Float4 weights =
            weights_at(bvh.surface(), hit->triangle, to_vec3(sample.position) + (hit->distance * direction));
        const Float4 change = colors.at(own, sample.weights) - colors.at(mesh.faces[hit->triangle], weights);
        // What is hidden has little weight, until it comes through.
        const float revealed =
            side > 0 ? std::max(surface.exposure[hit->triangle] / surface.exposure[sample.face], 1.0F) : 1;
        (side > 0 ? sample.before : sample.behind) =
            NearLayer{static_cast<float>(hit->distance), revealed * dot(change, change) / 3};
    }
}

}  // namespace

Surface surface_of(const CombinedMesh& mesh) {
    Surface surface;
    for (const Float4 position : mesh.positions) surface.points.push_back(to_vec3(position));
    for (const LodFace& face : mesh.faces) surface.triangles.push_back(face.points);
    return surface;
}

BentPoint bent_at(const CombinedMesh& mesh, const Triangle& points, Float4 weights) {
    const BentPoint& a = mesh.bent[points[0]];
    const BentPoint& b = mesh.bent[points[1]];
    const BentPoint& c = mesh.bent[points[2]];
    return {blend(weights, a.x, b.x, c.x), blend(weights, a.y, b.y, c.y), blend(weights, a.z, b.z, c.z)};
}

SampledSurface sample_surface(const CombinedMesh& mesh, const Bvh& bvh) {
    SampledSurface surface{.exposure = find_exposure(mesh)};
    std::vector<float> seen_areas;
    std::vector<std::uint32_t> indices;
    double total = 0;
    for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
        const Float4 normal = mesh.area_normal(mesh.faces[i]);
        const auto copies = static_cast<float>(mesh.pieces[mesh.faces[i].piece].copies);
        // On average, a face shows a quarter of its area.
        total += seen_areas.emplace_back(std::sqrt(dot(normal, normal)) / 8 * surface.exposure[i] * copies);
        indices.insert(indices.end(), mesh.faces[i].points.begin(), mesh.faces[i].points.end());
    }
    surface.picture_area = static_cast<float>(std::max(total, 1e-20));
    surface.shells = connected_pieces(indices, 3, mesh.positions.size());

    std::vector<bool> is_sharp = find_sharp_points(mesh);
    const float wanted = std::clamp(8 * static_cast<float>(mesh.faces.size()), 4000.0F, 16000.0F);
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
        const float share = seen_areas[face] / surface.picture_area;
        const int count = std::max(static_cast<int>(std::lrint(share * wanted)), 1);
        for (int i = 0; i < count; ++i)
            surface.samples.push_back(sample_at(mesh, face, count == 1 ? splat(1.0F / 3) : spread_weights(i, count),
                                                share / static_cast<float>(count)));
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t point = mesh.faces[face].points[corner];
            if (!is_sharp[point]) continue;
            is_sharp[point] = false;
            Float4 weights{};
            weights[corner] = 1;
            surface.samples.push_back(sample_at(mesh, face, weights, 0));
        }
    }
    for (std::size_t i = 0; i < surface.samples.size() && !mesh.bent.empty(); ++i)
        surface.bent.push_back(bent_at(mesh, mesh.faces[surface.samples[i].face].points, surface.samples[i].weights));
    const SurfaceColors colors(mesh, 256);
    parallel_runs(surface.samples.size(), 4096,
                  [&](std::size_t i) { find_layers(mesh, bvh, colors, surface, surface.samples[i]); });
    return surface;
}

}  // namespace shipshape
