#include "lod/predecimation.h"

#include <meshoptimizer.h>

#include "geometry/buckets.h"
#include "lod/attribute_weights.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr std::size_t fewest_triangles = 256;
/// Regions are thinned side by side, with their rims held, and each is small enough to stay in a core's cache.
constexpr std::size_t region_triangles = 20'000;

struct Spot {
    Eigen::Vector3f at;
    std::uint32_t triangle;
};

/// Halves the triangles across their longest extent, until each part is one region.
void divide(std::span<const std::uint32_t> indices, std::span<Spot> spots,
            std::span<std::vector<std::uint32_t>> regions) {
    if (regions.size() == 1) {
        std::ranges::sort(spots, {}, &Spot::triangle);
        regions[0].reserve(3 * spots.size());
        for (const Spot& spot : spots)
            std::copy_n(&indices[3 * std::size_t{spot.triangle}], 3, std::back_inserter(regions[0]));
        return;
    }
    Eigen::AlignedBox3f bounds;
    for (const Spot& spot : spots) bounds.extend(spot.at);
    Eigen::Index axis = 0;
    bounds.sizes().maxCoeff(&axis);
    const std::size_t left = regions.size() / 2;
    const std::size_t cut = spots.size() * left / regions.size();
    std::ranges::nth_element(spots, spots.begin() + cut, {},
                             [axis](const Spot& spot) { return std::pair(spot.at[axis], spot.triangle); });
    in_parallel({[&] { divide(indices, spots.first(cut), regions.first(left)); },
                 [&] { divide(indices, spots.subspan(cut), regions.subspan(left)); }});
}

std::vector<std::vector<std::uint32_t>> regions_of(std::span<const std::uint32_t> indices,
                                                   const std::vector<Eigen::Vector3f>& positions) {
    std::vector<Spot> spots;
    spots.reserve(indices.size() / 3);
    for (std::size_t i = 0; i < indices.size(); i += 3)
        spots.push_back({positions[indices[i]] + positions[indices[i + 1]] + positions[indices[i + 2]],
                         static_cast<std::uint32_t>(i / 3)});
    std::vector<std::vector<std::uint32_t>> regions((spots.size() + region_triangles - 1) / region_triangles);
    divide(indices, spots, regions);
    return regions;
}

/// It works on wedges, since hard edges would otherwise stop nearly every collapse
/// in a flat-shaded mesh; each new corner takes the normal that is nearest to its face's.
Primitive thinned_primitive(const Primitive& primitive, double share, double error) {
    const VertexClasses wedges = classify_wedges(primitive);
    Box bounds;
    for (const std::uint32_t vertex : wedges.first_vertex) bounds.extend(primitive.positions().vec3(vertex));
    const double size = std::max(diagonal(bounds), 1e-30);
    std::vector<Eigen::Vector3f> positions;
    positions.reserve(wedges.first_vertex.size());
    for (const std::uint32_t vertex : wedges.first_vertex)
        positions.emplace_back(((primitive.positions().vec3(vertex) - bounds.center()) / size).cast<float>());
    const WeightedAttributes attributes = weigh_attributes(primitive, wedges, 1 / size);
    const std::vector<float> weights(attributes.width, 1);

    std::vector<std::vector<std::uint32_t>> regions =
        regions_of(mapped(primitive.indices, wedges.of_vertex), positions);
    parallel_for(regions.size(), [&](std::size_t i) {
        std::vector<std::uint32_t>& region = regions[i];
        region.resize(meshopt_simplifyWithAttributes(
            region.data(), region.data(), region.size(), positions.front().data(), positions.size(),
            sizeof(Eigen::Vector3f), attributes.values.data(), attributes.width * sizeof(float), weights.data(),
            weights.size(), nullptr, 3 * static_cast<std::size_t>(share * static_cast<double>(region.size()) / 3),
            static_cast<float>(error / size),
            meshopt_SimplifyErrorAbsolute | meshopt_SimplifySparse | meshopt_SimplifyLockBorder, nullptr));
    });

    const Buckets vertices(wedges.of_vertex, wedges.first_vertex.size());
    const Attribute* normals = find(primitive.attributes, "NORMAL");
    std::vector<std::uint32_t> new_index(primitive.vertex_count(), ~0U);
    std::vector<std::uint32_t> picks;
    Primitive result{.material = primitive.material, .carried = primitive.carried};
    for (const std::vector<std::uint32_t>& region : regions) {
        for (std::size_t i = 0; i < region.size(); ++i) {
            const std::uint32_t* face = &region[i - (i % 3)];
            const Vec3 facing =
                (positions[face[1]] - positions[face[0]]).cross(positions[face[2]] - positions[face[0]]).cast<double>();
            const std::uint32_t vertex = std::ranges::max(vertices[region[i]], {}, [&](std::uint32_t one) {
                return normals == nullptr ? 0 : normals->vec3(one).dot(facing);
            });
            if (new_index[vertex] == ~0U) {
                new_index[vertex] = static_cast<std::uint32_t>(picks.size());
                picks.push_back(vertex);
            }
            result.indices.push_back(new_index[vertex]);
        }
    }
    if (picks.empty()) return primitive;
    const auto picked = [&](const Attributes& streams) {
        Attributes kept;
        for (const Attribute& stream : streams) kept.push_back({gathered(stream, picks), stream.name});
        return kept;
    };
    result.attributes = picked(primitive.attributes);
    for (const Attributes& morph : primitive.morphs) result.morphs.push_back(picked(morph));
    return result;
}

}  // namespace

std::vector<Mesh> predecimate(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                              double share, std::span<const double> errors_m) {
    std::vector<Mesh> result(meshes.size());
    parallel_for(meshes.size(), [&](std::size_t index) {
        const Mesh& mesh = meshes[index];
        result[index] = {mesh.name, {}, mesh.weights, mesh.morph_names, mesh.carried};
        for (const Primitive& primitive : mesh.primitives) {
            const bool is_dense = primitive.triangle_count() >= fewest_triangles && instances[index].copies > 0;
            result[index].primitives.push_back(
                is_dense ? thinned_primitive(primitive, share, errors_m[index] / instances[index].stretch) : primitive);
        }
    });
    return result;
}

}  // namespace shipshape
