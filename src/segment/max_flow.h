#pragma once

#include <cstdint>
#include <vector>

namespace shipshape {

/// Arcs `2i` and `2i + 1` are each other's reverse. Whole capacities keep the flow exact.
struct FlowNetwork {
    static constexpr std::uint32_t source = 0;
    static constexpr std::uint32_t sink = 1;

    std::uint32_t node_count = 2;
    std::vector<std::uint32_t> tails;
    std::vector<std::int64_t> capacities;

    void join(std::uint32_t a, std::uint32_t b, std::int64_t capacity) {
        tails.insert(tails.end(), {a, b});
        capacities.insert(capacities.end(), 2, capacity);
    }
};

/// For each node, whether the source still reaches it under the greatest flow.
std::vector<bool> source_side(const FlowNetwork& network);

}  // namespace shipshape
