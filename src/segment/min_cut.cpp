#include "segment/min_cut.h"

#include <algorithm>
#include <cmath>

#include "segment/max_flow.h"

namespace shipshape {

Faces min_cut(const MeshAdjacency& adjacency, const Faces& moving, const std::function<bool(std::uint32_t)>& stays,
              const SeamPrice& price) {
    const Faces open = without(flood(adjacency, moving, std::not_fn(stays)), moving);
    FlowNetwork network;
    std::vector<std::uint32_t> node_of(adjacency.size(), FlowNetwork::sink);
    for (const std::uint32_t face : moving) node_of[face] = FlowNetwork::source;
    for (const std::uint32_t face : open) node_of[face] = network.node_count++;

    const double unit = 1e-9 * diagonal(adjacency.bounds);
    for (const std::uint32_t face : open) {
        for (const Link& link : adjacency.links(face)) {
            if (node_of[link.face] > node_of[face]) continue;
            const double cost = adjacency.length(link) * std::min(price(adjacency.middle(link)), 1e3) *
                                (1 - (0.5 * concavity(adjacency, face, link)));
            network.join(node_of[face], node_of[link.face], 1 + std::llround(cost / unit));
        }
    }
    const std::vector<bool> reached = source_side(network);
    Faces taken;
    std::ranges::copy_if(open, std::back_inserter(taken), [&](std::uint32_t face) { return reached[node_of[face]]; });
    return united(moving, taken);
}

}  // namespace shipshape
