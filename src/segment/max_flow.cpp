// Boykov and Kolmogorov, "An Experimental Comparison of Min-Cut/Max-Flow Algorithms for Energy Minimization in Vision"
// (2004).
#include "segment/max_flow.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "geometry/buckets.h"

namespace shipshape {
namespace {

/// One tree grows from the source and one from the sink. Where they meet there is a path, and filling it cuts branches
/// off, which are joined on again where they can be.
class SearchTrees {
public:
    explicit SearchTrees(const FlowNetwork& network)
        : tails_(network.tails),
          arcs_from_(network.tails, network.node_count),
          room_(network.capacities),
          nodes_(network.node_count) {
        for (const std::uint32_t end : {FlowNetwork::source, FlowNetwork::sink}) {
            nodes_[end] = {.tree = end, .to_parent = root};
            activate(end);
        }
    }

    std::vector<bool> saturate() {
        for (; !active_.empty(); active_.pop_front()) {
            nodes_[active_.front()].is_active = false;
            grow(active_.front());
        }
        std::vector<bool> reached(nodes_.size());
        for (std::size_t i = 0; i < nodes_.size(); ++i) reached[i] = nodes_[i].tree == FlowNetwork::source;
        return reached;
    }

private:
    static constexpr std::uint32_t none = ~0U;
    static constexpr std::uint32_t root = none - 1;

    struct Node {
        std::uint32_t tree = none;       ///< Named by its root.
        std::uint32_t to_parent = none;  ///< An arc.
        std::uint32_t depth = 0;
        std::uint32_t depth_known_at = 0;  ///< A count of paths.
        bool is_active = false;
    };

    [[nodiscard]] std::uint32_t head(std::uint32_t arc) const { return tails_[arc ^ 1U]; }

    /// Of an arc from a parent to a child, the direction in which the flow runs.
    static std::uint32_t along(std::uint32_t tree, std::uint32_t down) {
        return tree == FlowNetwork::source ? down : down ^ 1U;
    }

    void activate(std::uint32_t node) {
        if (!std::exchange(nodes_[node].is_active, true)) active_.push_back(node);
    }

    void grow(std::uint32_t index) {
        const Node& node = nodes_[index];
        const std::uint32_t tree = node.tree;
        for (const std::uint32_t arc : arcs_from_[index]) {
            Node& other = nodes_[head(arc)];
            while (node.tree != none && other.tree != tree && room_[along(tree, arc)] > 0) {
                if (other.tree == none) {
                    other = {tree, arc ^ 1U, node.depth + 1, node.depth_known_at, other.is_active};
                    activate(head(arc));
                } else {
                    fill(along(tree, arc));
                }
            }
        }
    }

    /// Sends all that it can along the path through `bridge`.
    void fill(std::uint32_t bridge) {
        const auto each_step = [&](const auto& visit) {
            for (std::uint32_t node : {tails_[bridge], head(bridge)}) {
                for (std::uint32_t up = 0; (up = nodes_[node].to_parent) != root; node = head(up))
                    visit(node, along(nodes_[node].tree, up ^ 1U));
            }
        };
        std::int64_t flow = room_[bridge];
        each_step([&](std::uint32_t /*node*/, std::uint32_t arc) { flow = std::min(flow, room_[arc]); });
        const auto send = [&](std::uint32_t arc) {
            room_[arc] -= flow;
            room_[arc ^ 1U] += flow;
        };
        send(bridge);
        each_step([&](std::uint32_t node, std::uint32_t arc) {
            send(arc);
            if (room_[arc] == 0) orphan(node);
        });
        ++paths_;
        for (; !orphans_.empty(); orphans_.pop_front()) adopt(orphans_.front());
    }

    void orphan(std::uint32_t node) {
        nodes_[node].to_parent = none;
        orphans_.push_back(node);
    }

    /// `none` for a node that hangs from an orphan.
    std::uint32_t depth_of(std::uint32_t start) {
        std::uint32_t steps = 0;
        std::uint32_t top = start;
        for (; nodes_[top].depth_known_at != paths_ && nodes_[top].to_parent != root; ++steps) {
            if (nodes_[top].to_parent == none) return none;
            top = head(nodes_[top].to_parent);
        }
        for (std::uint32_t node = start; node != top; node = head(nodes_[node].to_parent)) {
            nodes_[node].depth = nodes_[top].depth + steps--;
            nodes_[node].depth_known_at = paths_;
        }
        return nodes_[start].depth;
    }

    void adopt(std::uint32_t index) {
        Node& node = nodes_[index];
        const auto could_feed = [&](std::uint32_t up) { return room_[along(node.tree, up ^ 1U)] > 0; };
        std::pair<std::uint32_t, std::uint32_t> best{none, 0};
        for (const std::uint32_t up : arcs_from_[index]) {
            if (nodes_[head(up)].tree == node.tree && could_feed(up)) best = std::min(best, {depth_of(head(up)), up});
        }
        if (best.first != none) {
            node = {node.tree, best.second, best.first + 1, paths_, node.is_active};
            return;
        }
        for (const std::uint32_t arc : arcs_from_[index]) {
            if (nodes_[head(arc)].tree != node.tree) continue;
            if (could_feed(arc)) activate(head(arc));
            if (nodes_[head(arc)].to_parent == (arc ^ 1U)) orphan(head(arc));
        }
        node.tree = none;
    }

    const std::vector<std::uint32_t>& tails_;
    Buckets arcs_from_;
    std::vector<std::int64_t> room_;  ///< What more each arc can carry.
    std::vector<Node> nodes_;
    std::deque<std::uint32_t> active_;
    std::deque<std::uint32_t> orphans_;
    std::uint32_t paths_ = 0;
};

}  // namespace

std::vector<bool> source_side(const FlowNetwork& network) {
    return SearchTrees(network).saturate();
}

}  // namespace shipshape
