#include "verify/match_by_place.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "contract/parts.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// Of a mesh's diagonal: more than simplifying moves its bounds, and less than the way to a neighbour.
constexpr double furthest_share = 0.25;

using NodesByName = std::map<std::string, std::vector<int>>;

NodesByName nodes_by_name(const Model& model) {
    NodesByName groups;
    for (int node = 0; node < std::ssize(model.nodes); ++node) groups[model.nodes[node].name].push_back(node);
    return groups;
}

bool holds_rigid_mesh(const Node& node) {
    return node.mesh >= 0 && node.skin < 0;
}

class PlaceMatcher {
public:
    PlaceMatcher(const Model& source, const Model& shipped)
        : source_(source),
          shipped_(shipped),
          source_stance_(rest_world_pose(source)),
          shipped_stance_(rest_world_pose(shipped)),
          by_tree_(match_nodes(source, shipped)),
          match_(by_tree_) {}

    NodeMatch run() {
        NodesByName in_shipped = nodes_by_name(shipped_);
        for (const auto& [name, nodes] : nodes_by_name(source_)) {
            const bool is_ambiguous = name.empty() || nodes.size() > 1;
            if (is_ambiguous && std::ranges::any_of(nodes, [&](int node) { return is_displaced(node); }))
                pair_again(nodes, in_shipped[name]);
        }
        return std::move(match_);
    }

private:
    [[nodiscard]] bool is_displaced(int node) const {
        return by_tree_.to_copy[node] < 0 || is_reparented(source_, shipped_, by_tree_, node);
    }

    /// The node that holds this one's mesh in the master, which has empty pivot nodes even if the optimiser's input had
    /// none; -1 when there is no such mesh.
    [[nodiscard]] int holder_of(int node) const {
        const Node& own = source_.nodes[node];
        if (holds_rigid_mesh(own)) return node;
        const auto child = std::ranges::find_if(own.children, [&](int other) {
            const Node& held = source_.nodes[other];
            return by_tree_.to_copy[other] < 0 && holds_rigid_mesh(held) && held.name.starts_with(mesh_child_prefix);
        });
        return child == own.children.end() ? -1 : *child;
    }

    void pair_if_free(int node, int twin) {
        if (twin < 0 || match_.to_copy[node] >= 0 || match_.to_source[twin] >= 0) return;
        match_.to_copy[node] = twin;
        match_.to_source[twin] = node;
    }

    void pair_again(const std::vector<int>& nodes, const std::vector<int>& twins) {
        std::vector<std::pair<int, Box>> drawn;
        for (const int twin : twins) {
            if (!holds_rigid_mesh(shipped_.nodes[twin])) continue;
            drawn.emplace_back(twin, node_bounds(shipped_, shipped_stance_, twin));
            if (const int node = std::exchange(match_.to_source[twin], -1); node >= 0) match_.to_copy[node] = -1;
        }
        // Of two that are equally near, the one that the tree chose comes first.
        std::vector<std::tuple<double, bool, int, int>> offers;
        for (const int node : nodes) {
            const int holder = holder_of(node);
            if (holder < 0) continue;
            const Box own = node_bounds(source_, source_stance_, holder);
            for (const auto& [twin, box] : drawn) {
                const double off_m = std::max((box.min() - own.min()).norm(), (box.max() - own.max()).norm());
                if (off_m <= furthest_share * own.diagonal().norm())
                    offers.emplace_back(off_m, by_tree_.to_copy[node] != twin, node, twin);
            }
        }
        std::ranges::sort(offers);
        for (const auto& [off_m, is_new, node, twin] : offers) pair_if_free(node, twin);
        for (const int node : nodes) {
            if (holder_of(node) >= 0) pair_if_free(node, by_tree_.to_copy[node]);
        }
    }

    const Model& source_;
    const Model& shipped_;
    WorldPose source_stance_;
    WorldPose shipped_stance_;
    NodeMatch by_tree_;
    NodeMatch match_;
};

}  // namespace

NodeMatch match_by_place(const Model& source, const Model& shipped) {
    return PlaceMatcher(source, shipped).run();
}

}  // namespace shipshape
