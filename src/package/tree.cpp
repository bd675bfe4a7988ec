#include "package/tree.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "model/pose.h"

namespace shipshape {
namespace {

/// Each level is two of the document's, which must stay within `limits::json_depth` with a component at the bottom.
constexpr int deepest_tree = 90;

/// For each node, whether it is a part, and the nearest part above it.
struct Tree {
    std::vector<bool> is_part;
    std::vector<int> parent;
};

Tree tree_of(const Model& model) {
    const std::vector<int> order = parents_first(model);
    const std::vector<bool> is_bone = bone_flags(model);
    Tree tree{std::vector<bool>(model.nodes.size()), std::vector(model.nodes.size(), -1)};
    for (const int node : order | std::views::reverse) {
        if (model.nodes[node].mesh >= 0) tree.is_part[node] = true;
        if (tree.is_part[node] && model.nodes[node].parent >= 0) tree.is_part[model.nodes[node].parent] = true;
    }
    std::vector<int> depths(model.nodes.size());
    for (const int node : order) {
        if (is_bone[node]) tree.is_part[node] = false;
        const int above = model.nodes[node].parent;
        if (above >= 0) tree.parent[node] = tree.is_part[above] ? above : tree.parent[above];
        if (tree.parent[node] >= 0) depths[node] = depths[tree.parent[node]] + 1;
        if (tree.is_part[node] && depths[node] >= deepest_tree)
            fail(fmt::format("its meshes are nested more than {} deep, which is a package's limit", deepest_tree),
                 "flatten its tree");
    }
    return tree;
}

/// Of each node: its own triangles in any order, or for a group, its children's.
std::vector<std::string> shapes_of(const Model& model) {
    std::vector<std::string> of_mesh;
    of_mesh.reserve(model.meshes.size());
    for (const Mesh& mesh : model.meshes) {
        std::vector<std::array<float, 3>> corners;
        for (const Primitive& primitive : mesh.primitives) {
            const Attribute& at = primitive.positions();
            for (const std::uint32_t i : primitive.indices)
                corners.push_back({at.at(i)[0] + 0.0F, at.at(i)[1] + 0.0F, at.at(i)[2] + 0.0F});
        }
        std::ranges::sort(corners);
        of_mesh.push_back(content_hash(bytes_of(corners)));
    }
    std::vector<std::string> shapes(model.nodes.size());
    const std::vector<int> order = parents_first(model);
    for (const int index : order | std::views::reverse) {
        const Node& node = model.nodes[index];
        std::multiset<std::string> below;
        for (const int child : node.children) {
            if (!shapes[child].empty()) below.insert(shapes[child]);
        }
        Hasher group;
        for (const std::string& shape : below) group.add(shape);
        shapes[index] = node.mesh >= 0 ? of_mesh[node.mesh] : below.empty() ? "" : group.hex();
    }
    return shapes;
}

NamedPart named(const OrderedJson& part) {
    const OrderedJson name = part.value("name", OrderedJson());
    return {part["id"], name.is_string() ? name : part["node"], part["node"]};
}

bool has_edits(const OrderedJson& part) {
    return part.size() > 5 || named(part).name != named(part).node;
}

class Pairing {
public:
    Pairing(OrderedJson& old_parts, const Model& model)
        : model_(model), tree_(tree_of(model)), twin_(model.nodes.size()) {
        std::vector<OrderedJson*> olds = flattened(old_parts);
        std::ranges::stable_sort(olds, {}, [](const OrderedJson* part) { return (*part)["index"].get<double>(); });
        for (OrderedJson* part : olds) unpaired_[(*part)["node"]].push_back(part);
        for (int node = 0; node < std::ssize(model.nodes); ++node) {
            if (tree_.is_part[node] && !pair(part_key(model, node), node))
                added_[part_key(model, node)].push_back(node);
        }
    }

    void rename(const Rename& names) {
        const auto& [from, to] = names;
        const char* remedy = "run it with --dry-run to see what is added and removed";
        if (added_[to].empty()) fail(fmt::format("--rename: no added node is called {}", json_string(to)), remedy);
        if (!pair(from, added_[to].front()))
            fail(fmt::format("--rename: no removed part had the node {}", json_string(from)), remedy);
        added_[to].pop_front();
    }

    void report_removed(const Model* old_model, PackageReport& report) {
        std::vector<const OrderedJson*> removed;
        for (const auto& [key, parts] : unpaired_) removed.insert(removed.end(), parts.begin(), parts.end());
        std::vector<std::string> edited;
        for (const OrderedJson* part : removed) {
            report.removed.push_back(named(*part));
            if (has_edits(*part)) edited.push_back(named(*part).name);
        }
        if (!edited.empty()) {
            report.warnings.push_back(
                {"", "edits-removed", "these parts are removed, and their edits with them: " + some_of(edited),
                 "if they were only renamed, use --rename OLD=NEW; shipshape package undo brings them back"});
        }
        if (old_model != nullptr && !removed.empty()) suggest_renames(*old_model, removed, report);
    }

    /// Takes the old parts apart.
    OrderedJson build(PackageReport& report) {
        std::vector<OrderedJson> entries(model_.nodes.size());
        for (OrderedJson* old : twin_) {
            // Moved aside and not destroyed, since other parts are in there.
            if (old != nullptr) husks_.push_back(std::exchange((*old)["children"], OrderedJson::array()));
        }
        for (int node = 0; node < std::ssize(entries); ++node) {
            if (!tree_.is_part[node]) continue;
            const std::string key = part_key(model_, node);
            entries[node] = twin_[node] != nullptr ? *twin_[node] : OrderedJson{{"id", new_uuid()}, {"name", key}};
            entries[node].update({{"node", key}, {"index", node}, {"children", OrderedJson::array()}});
            (twin_[node] != nullptr ? report.kept : report.added).push_back(named(entries[node]));
        }
        OrderedJson roots = OrderedJson::array();
        for (int node = 0; node < std::ssize(entries); ++node) {
            if (model_.nodes[node].parent < 0) nest(node, entries, roots);
        }
        return roots;
    }

private:
    bool pair(const std::string& key, int node) {
        std::deque<OrderedJson*>& waiting = unpaired_[key];
        if (waiting.empty()) return false;
        twin_[node] = waiting.front();
        waiting.pop_front();
        return true;
    }

    void nest(int node, std::vector<OrderedJson>& entries, OrderedJson& siblings) const {
        OrderedJson& list = tree_.is_part[node] ? entries[node]["children"] : siblings;
        for (const int child : model_.nodes[node].children) nest(child, entries, list);
        if (tree_.is_part[node]) siblings.push_back(std::move(entries[node]));
    }

    /// Of several with one shape, the nearest is the likeliest.
    void suggest_renames(const Model& old_model, const std::vector<const OrderedJson*>& removed,
                         PackageReport& report) const {
        constexpr std::size_t most_compared = 200;
        const std::vector<std::string> old_shapes = shapes_of(old_model);
        const std::vector<std::string> shapes = shapes_of(model_);
        const WorldPose before = rest_world_pose(old_model);
        const WorldPose after = rest_world_pose(model_);
        std::map<std::string, std::deque<int>> by_shape;
        for (const auto& [key, nodes] : added_) {
            for (const int node : nodes) by_shape[shapes[node]].push_back(node);
        }
        for (const OrderedJson* part : removed) {
            const int index = (*part)["index"];
            if (index >= std::ssize(old_shapes) || part_key(old_model, index) != named(*part).node) continue;
            std::deque<int>& alike = by_shape[old_shapes[index]];
            if (alike.empty()) continue;
            const auto nearest = std::ranges::min_element(
                alike.begin(), alike.begin() + static_cast<std::ptrdiff_t>(std::min(alike.size(), most_compared)), {},
                [&](int node) { return (after.world[node].translation() - before.world[index].translation()).norm(); });
            report.likely_renames.emplace_back(named(*part).node, part_key(model_, *nearest));
            alike.erase(nearest);
        }
    }

    const Model& model_;
    Tree tree_;
    std::vector<OrderedJson*> twin_;  ///< For each node, its old part.
    std::map<std::string, std::deque<OrderedJson*>> unpaired_;
    std::map<std::string, std::deque<int>> added_;
    std::vector<OrderedJson> husks_;
};

void flatten_into(OrderedJson& parts, std::vector<OrderedJson*>& all) {
    for (OrderedJson& part : parts) {
        // Adding a key later could move its children in memory.
        if (!part["children"].is_array()) part["children"] = OrderedJson::array();
        all.push_back(&part);
        flatten_into(part["children"], all);
    }
}

}  // namespace

std::string part_key(const Model& model, int node) {
    const Node& holder = model.nodes[node];
    return holder.name.empty() && holder.mesh >= 0 ? model.meshes[holder.mesh].name : holder.name;
}

std::vector<OrderedJson*> flattened(OrderedJson& parts) {
    std::vector<OrderedJson*> all;
    flatten_into(parts, all);
    return all;
}

OrderedJson pair_parts(OrderedJson old_parts, const Model* old_model, const Model& model,
                       const std::vector<Rename>& renames, PackageReport& report) {
    Pairing pairing(old_parts, model);
    for (const Rename& names : renames) pairing.rename(names);
    pairing.report_removed(old_model, report);
    return pairing.build(report);
}

}  // namespace shipshape
