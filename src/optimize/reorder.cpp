#include "optimize/reorder.h"

#include <meshoptimizer.h>

#include "geometry/weld.h"

namespace shipshape {

void reorder_for_gpu(Model& model) {
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            std::vector<std::uint32_t>& indices = primitive.indices;
            const std::size_t count = primitive.vertex_count();
            const bool is_blended =
                primitive.material >= 0 && model.materials[primitive.material].alpha_mode == AlphaMode::blend;
            if (primitive.topology == Topology::triangles && !is_blended) {
                meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), count);
            }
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
