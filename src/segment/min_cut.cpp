#include "segment/min_cut.h"

#include <algorithm>
#include <cmath>

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "geometry/buckets.h"

namespace shipshape {
namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                 boost::no_property, std::uint32_t, std::uint32_t>;
using Arc = Graph::edge_descriptor;

constexpr std::uint32_t source = 0;
constexpr std::uint32_t sink = 1;

/// Arcs `2i` and `2i + 1` are each other's reverse. Whole capacities keep the flow exact.
struct Network {
    std::uint32_t node_count = 2;
    std::vector<std::uint32_t> tails;
    std::vector<std::int64_t> capacities;

    void join(std::uint32_t a, std::uint32_t b, std::int64_t capacity) {
        tails.insert(tails.end(), {a, b});
        capacities.insert(capacities.end(), 2, capacity);
    }
};

/// For each node, whether the source still reaches it under the greatest flow (Boykov and Kolmogorov, 2004).
std::vector<bool> source_side(const Network& network) {
    const Buckets by_tail(network.tails, network.node_count);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> arcs;
    std::vector<std::int64_t> capacities;
    std::vector<std::uint32_t> place(network.tails.size());
    for (std::uint32_t node = 0; node < network.node_count; ++node) {
        for (const std::uint32_t arc : by_tail[node]) {
            place[arc] = static_cast<std::uint32_t>(arcs.size());
            arcs.emplace_back(node, network.tails[arc ^ 1U]);
            capacities.push_back(network.capacities[arc]);
        }
    }
    std::vector<Arc> reverses(arcs.size());
    for (std::uint32_t arc = 0; arc < place.size(); ++arc)
        reverses[place[arc]] = Arc(network.tails[arc ^ 1U], place[arc ^ 1U]);

    Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), network.node_count);
    std::vector<std::int64_t> residuals(arcs.size());
    std::vector<boost::default_color_type> trees(network.node_count);
    const auto by_arc = [&](auto& values) {
        return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, graph));
    };
    const auto nodes = get(boost::vertex_index, graph);
    boost::boykov_kolmogorov_max_flow(graph, by_arc(capacities), by_arc(residuals), by_arc(reverses),
                                      boost::make_iterator_property_map(trees.begin(), nodes), nodes, source, sink);
    std::vector<bool> reached(trees.size());
    for (std::size_t node = 0; node < trees.size(); ++node) reached[node] = trees[node] == boost::black_color;
    return reached;
}

}  // namespace

Faces min_cut(const MeshAdjacency& adjacency, const Faces& moving, const std::function<bool(std::uint32_t)>& stays,
              const SeamPrice& price) {
    const Faces open = without(flood(adjacency, moving, std::not_fn(stays)), moving);
    Network network;
    std::vector<std::uint32_t> node_of(adjacency.size(), sink);
    for (const std::uint32_t face : moving) node_of[face] = source;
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
