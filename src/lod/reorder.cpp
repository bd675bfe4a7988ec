#include "lod/reorder.h"

#include <algorithm>

#include <meshoptimizer.h>

#include "geometry/weld.h"

namespace shipshape {
namespace {

/// The better ordering takes time with the square of the triangles at one vertex, as at the hub of a great fan.
void order_triangles(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
    constexpr std::uint32_t crowded = 1000;
    constexpr unsigned cache_size = 16;
    std::vector<std::uint32_t> uses(vertex_count);
    if (std::ranges::any_of(indices, [&](std::uint32_t vertex) { return ++uses[vertex] > crowded; })) {
        meshopt_optimizeVertexCacheFifo(indices.data(), indices.data(), indices.size(), vertex_count, cache_size);
    } else {
        // Strips cost the GPU a few more vertices than the best order for its cache, and compress better.
        meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertex_count);
    }
}

}  // namespace

void reorder_for_gpu(Model& model) {
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            std::vector<std::uint32_t>& indices = primitive.indices;
            const std::size_t count = primitive.vertex_count();
            const bool is_blended =
                primitive.material >= 0 && model.materials[primitive.material].alpha_mode == AlphaMode::blend;
            if (primitive.topology == Topology::triangles && !is_blended) order_triangles(indices, count);
            std::vector<std::uint32_t> new_index(count);
            std::vector<std::uint32_t> picks(
                meshopt_optimizeVertexFetchRemap(new_index.data(), indices.data(), indices.size(), count));
            for (const std::uint32_t vertex : indices) picks[new_index[vertex]] = vertex;
            indices = mapped(indices, new_index);
            keep_vertices(primitive, picks);
        }
    }
}

}  // namespace shipshape
