#include "segment/max_flow.h"

#include <random>

#include <gmock/gmock.h>

namespace shipshape::test {
namespace {

/// Tries every cut. Of the cheapest, the one with the fewest nodes beside the source lies within all the others.
std::vector<bool> cheapest_cut(const FlowNetwork& network) {
    std::tuple<std::int64_t, int, unsigned> best{INT64_MAX, 0, 0};
    for (unsigned side = 1; side < (1U << network.node_count); side += 4) {
        std::int64_t cost = 0;
        for (std::size_t arc = 0; arc < network.tails.size(); arc += 2) {
            if ((((side >> network.tails[arc]) ^ (side >> network.tails[arc + 1])) & 1U) != 0)
                cost += network.capacities[arc];
        }
        best = std::min(best, {cost, std::popcount(side), side});
    }
    std::vector<bool> side(network.node_count);
    for (std::size_t node = 0; node < side.size(); ++node) side[node] = ((std::get<2>(best) >> node) & 1U) != 0;
    return side;
}

TEST(MaxFlow, FindsTheCheapestCutOfRandomNetworks) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        FlowNetwork network{.node_count = 3 + (seed % 10)};
        for (unsigned arcs = random() % 40; arcs > 0; --arcs) {
            const std::uint32_t from = random() % network.node_count;
            const std::uint32_t to = random() % network.node_count;
            network.join(from, to, 1 + static_cast<std::int64_t>(random() % 9));
        }
        ASSERT_EQ(source_side(network), cheapest_cut(network)) << seed;
    }
}

}  // namespace
}  // namespace shipshape::test
