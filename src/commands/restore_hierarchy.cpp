#include "commands/restore_hierarchy.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "edit/empty_pivots.h"
#include "edit/move_pivot.h"
#include "verify/match_by_place.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

/// As near as floats can be.
constexpr double exact = 1e-6;

/// gltf-transform leaves out numbers within 1e-5 of their defaults, and along a chain of bones that adds up.
constexpr double optimiser_rounding = 1e-4;

bool is_same_place(const Affine& a, const Affine& b, double precision = exact) {
    return a.linear().isApprox(b.linear(), precision) &&
           (a.translation() - b.translation()).norm() <= precision * (a.linear().norm() + a.translation().norm());
}

class HierarchyRestorer {
public:
    HierarchyRestorer(const Master& master, const Model& shipped)
        : master_(master),
          source_(master.model),
          match_(match_by_place(source_, shipped)),
          source_world_(rest_world_pose(source_).world),
          drawn_world_(rest_world_pose(shipped).world),
          is_part_(source_.nodes.size()),
          result_{shipped},
          model_(result_.model) {
        for (const Part& part : master.unit.parts) is_part_[part.node] = true;
    }

    RestoredHierarchy run() {
        bring_back_lost_nodes();
        for (const int node : parents_first(source_)) {
            if (match_.to_copy[node] >= 0) restore_links(node);
        }
        for (const int node : parents_first(source_)) {
            if (match_.to_copy[node] >= 0) free_pivot(node);
        }
        restore_order();
        restore_transforms();
        return std::move(result_);
    }

private:
    [[nodiscard]] bool is_mesh_child(int node) const {
        const Node& own = source_.nodes[node];
        return own.parent >= 0 && is_part_[own.parent] && own.mesh >= 0 && own.name.starts_with(mesh_child_prefix);
    }

    /// A lost node that held a mesh was merged into another; it comes back only to hold its descendants.
    void bring_back_lost_nodes() {
        std::vector<bool> is_wanted(source_.nodes.size());
        const std::vector<int> order = parents_first(source_);
        for (const int node : std::views::reverse(order)) {
            const Node& own = source_.nodes[node];
            if (own.mesh < 0 || match_.to_copy[node] >= 0) is_wanted[node] = true;
            if (is_wanted[node] && own.parent >= 0) is_wanted[own.parent] = true;
        }
        for (const int node : order) {
            if (!is_wanted[node] || match_.to_copy[node] >= 0) continue;
            match_.to_copy[node] = add_node(model_, {.name = source_.nodes[node].name}, -1);
            match_.to_source.push_back(node);
            drawn_world_.push_back(source_world_[node]);
            result_.lost_nodes.push_back(node_label(source_, node));
        }
    }

    void restore_links(int node) {
        const Node& own = source_.nodes[node];
        const int twin = match_.to_copy[node];
        if (!first_loss(own.carried.extras, model_.nodes[twin].carried.extras, "extras").empty()) {
            model_.nodes[twin].carried.extras = own.carried.extras;
        }
        const int parent = own.parent < 0 ? -1 : match_.to_copy[own.parent];
        const int was = std::exchange(model_.nodes[twin].parent, parent);
        if (was != parent && was >= 0) std::erase(model_.nodes[was].children, twin);
        if (was != parent && parent >= 0) model_.nodes[parent].children.push_back(twin);
    }

    /// An ordinary leaf may keep what the optimiser folded into it, as it would if the source were optimised afresh.
    [[nodiscard]] bool keeps_own_transform(int twin) const {
        const int node = match_.to_source[twin];
        if (node < 0) return true;
        return model_.nodes[twin].mesh >= 0 && !is_part_[node] && source_.nodes[node].children.empty();
    }

    void free_pivot(int node) {
        const int twin = match_.to_copy[node];
        if (keeps_own_transform(twin)) return;
        const bool has_moved = !is_same_place(drawn_world_[twin], source_world_[node]);
        const std::string mesh_name = is_part_[node] ? std::string(mesh_child_prefix) + source_.nodes[node].name : "";
        const bool is_loaded =
            model_.nodes[twin].mesh >= 0 && (is_part_[node] || (has_moved && model_.nodes[twin].skin < 0));
        if (is_loaded) {
            result_.new_holders[twin] = move_mesh_to_child(model_, twin, mesh_name);
            match_.to_source.push_back(-1);
            drawn_world_.push_back(drawn_world_[twin]);
        }
        const bool is_socket =
            std::ranges::find(master_.unit.sockets, node, &Socket::node) != master_.unit.sockets.end();
        const bool was_off = !is_same_place(drawn_world_[twin], source_world_[node], optimiser_rounding);
        if ((is_part_[node] && (is_loaded || was_off)) || (is_socket && was_off))
            result_.pivots.push_back(node_label(source_, node));
        if (is_part_[node]) name_mesh_children(node, twin, mesh_name);
    }

    /// A child that the optimiser added for a part's own mesh gets the name that the restructured source has for it.
    void name_mesh_children(int node, int twin, const std::string& mesh_name) {
        const auto lacks_twin = [&](int child) { return is_mesh_child(child) && match_.to_copy[child] < 0; };
        bool is_name_free =
            std::ranges::any_of(source_.nodes[node].children, lacks_twin) && !result_.new_holders.contains(twin);
        for (const int child : model_.nodes[twin].children) {
            Node& added = model_.nodes[child];
            if (match_.to_source[child] >= 0) continue;
            if (joint_by_name(added.name, master_.conventions) ||
                (added.name.empty() && added.mesh >= 0 && std::exchange(is_name_free, false))) {
                added.name = mesh_name;
            }
        }
    }

    /// The source's nodes in the source's order, then those that the optimiser added.
    void restore_order() {
        std::vector<std::size_t> rank(model_.nodes.size(), source_.nodes.size());
        const std::vector<int> order = parents_first(source_);
        for (std::size_t i = 0; i < order.size(); ++i) {
            if (match_.to_copy[order[i]] >= 0) rank[match_.to_copy[order[i]]] = i;
        }
        for (Node& node : model_.nodes)
            std::ranges::stable_sort(node.children, {}, [&](int child) { return rank[child]; });
        for (std::size_t scene = 0; scene < model_.scenes.size(); ++scene) {
            std::vector<int> roots;
            for (const int root : scene < source_.scenes.size() ? source_.scenes[scene].roots : std::vector<int>()) {
                if (match_.to_copy[root] >= 0) roots.push_back(match_.to_copy[root]);
            }
            const std::set<int> listed(roots.begin(), roots.end());
            for (const int root : model_.scenes[scene].roots) {
                if (model_.nodes[root].parent < 0 && !listed.contains(root)) roots.push_back(root);
            }
            model_.scenes[scene].roots = std::move(roots);
        }
    }

    void restore_transforms() {
        const std::vector<bool> is_bone = bone_flags(model_);
        std::vector<Affine> world(model_.nodes.size());
        for (const int twin : parents_first(model_)) {
            Node& node = model_.nodes[twin];
            const Affine above = node.parent < 0 ? Affine::Identity() : world[node.parent];
            const Affine was = to_matrix(node.rest);
            if (!keeps_own_transform(twin)) {
                const Node& own = source_.nodes[match_.to_source[twin]];
                const bool is_bound = is_bone[twin] || is_animated(model_, twin);
                if (!is_same_place(was, to_matrix(own.rest), is_bound ? optimiser_rounding : exact)) {
                    node.rest = own.rest;
                    node.matrix = own.matrix;
                }
            } else if (node.skin < 0 && !is_same_place(above * was, drawn_world_[twin])) {
                set_rest(model_, twin, above.inverse() * drawn_world_[twin]);
            }
            world[twin] = above * to_matrix(node.rest);
            const bool breaks_clip =
                !is_same_place(was, to_matrix(node.rest), optimiser_rounding) && is_animated(model_, twin);
            if (breaks_clip || (is_bone[twin] && !world[twin].isApprox(drawn_world_[twin], optimiser_rounding))) {
                fail("it cannot be repaired: the optimiser rewrote " + node_label(model_, twin) +
                         " together with its clips or its skin",
                     "optimise it again, from the output of shipshape pivot");
            }
        }
    }

    const Master& master_;
    const Model& source_;
    NodeMatch match_;
    std::vector<Affine> source_world_;
    std::vector<Affine> drawn_world_;  ///< For each node of the result, where the shipped file had it.
    std::vector<bool> is_part_;
    RestoredHierarchy result_;
    Model& model_;
};

}  // namespace

RestoredHierarchy restore_hierarchy(const Master& master, const Model& shipped) {
    return HierarchyRestorer(master, shipped).run();
}

}  // namespace shipshape
