#include "segment/cuttable.h"

#include "base/hash.h"
#include "model/descent.h"

namespace shipshape {

Cuttable find_cuttable(const Model& model, const std::vector<Part>& parts) {
    const WorldPose rest = rest_world_pose(model);
    const std::vector<bool> is_shown = shown_nodes(model);
    std::vector<bool> spins(model.nodes.size());
    for (const Part& part : parts) spins[part.node] = part.joint.kind == JointKind::spin;
    spins = with_descendants(model, spins);

    Surface loose;
    Surface others;
    std::vector<FaceSource> sources;
    Hasher hasher;
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        const Node& node = model.nodes[index];
        if (node.mesh < 0 || !is_shown[index]) continue;
        const double volume_scale = rest.world[index].linear().determinant();
        if (spins[index] || node.skin >= 0 || !node.instances.empty() || volume_scale == 0) {
            append_node(others, model, rest, index);
            continue;
        }
        const std::vector<Primitive>& primitives = model.meshes[node.mesh].primitives;
        for (std::uint32_t p = 0; p < primitives.size(); ++p) {
            const Primitive& primitive = primitives[p];
            const auto first = static_cast<std::uint32_t>(loose.points.size());
            deform(primitive, rest.weights[index], {}, rest.world[index], loose.points);
            for (std::uint32_t t = 0; t < primitive.triangle_count(); ++t) {
                const std::uint32_t* corners = &primitive.indices[std::size_t{3} * t];
                Triangle& triangle = loose.triangles.emplace_back();
                triangle = {first + corners[0], first + corners[1], first + corners[2]};
                if (volume_scale < 0) std::swap(triangle[1], triangle[2]);
                sources.push_back({index, p, t, volume_scale < 0});
            }
            hasher.add(bytes_of(primitive.positions().values)).add(bytes_of(primitive.indices));
        }
        // Coarsely, so that the last bit of a product does not count.
        const Eigen::Matrix<double, 3, 4> place = ((rest.world[index].matrix() * 1e4).array() + 0.3).floor();
        hasher.add(bytes_of(std::span(place.data(), place.size())));
    }
    return {MeshAdjacency(loose), std::move(sources), std::move(others), hasher.hex().substr(0, 16)};
}

}  // namespace shipshape
