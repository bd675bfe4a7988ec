#include "contract/node_match.h"

#include <deque>
#include <map>
#include <ranges>

#include "contract/parts.h"

namespace shipshape {
namespace {

/// What a node is known by among its siblings: its name, or for want of one, the first name beneath it.
std::vector<std::string> sibling_keys(const Model& model) {
    std::vector<std::string> keys(model.nodes.size());
    const std::vector<int> order = parents_first(model);
    for (const int node : std::views::reverse(order)) {
        const std::string& name = model.nodes[node].name;
        keys[node] = name.empty() ? "" : "=" + name;
        for (const int child : model.nodes[node].children) {
            if (!keys[node].empty()) break;
            const bool is_added = model.nodes[child].name.starts_with(mesh_child_prefix);
            if (!keys[child].empty() && !is_added) keys[node] = "/" + keys[child].substr(1);
        }
    }
    return keys;
}

std::vector<int> roots_of(const Model& model) {
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].parent < 0) roots.push_back(node);
    }
    return roots;
}

class Matcher {
public:
    Matcher(const Model& source, const Model& copy)
        : source_(source),
          copy_(copy),
          source_keys_(sibling_keys(source)),
          copy_keys_(sibling_keys(copy)),
          match_{std::vector(source.nodes.size(), -1), std::vector(copy.nodes.size(), -1)} {}

    NodeMatch run() {
        pair_siblings(roots_of(source_), roots_of(copy_));
        std::map<std::string, std::deque<int>> strays;
        for (const int node : parents_first(copy_)) {
            if (!copy_.nodes[node].name.empty()) strays[copy_.nodes[node].name].push_back(node);
        }
        for (const int node : parents_first(source_)) pair_with_first_free(node, strays[source_.nodes[node].name]);
        return std::move(match_);
    }

private:
    void pair_with_first_free(int node, std::deque<int>& candidates) {
        while (!candidates.empty() && match_.to_source[candidates.front()] >= 0) candidates.pop_front();
        if (match_.to_copy[node] >= 0 || candidates.empty()) return;
        const int twin = candidates.front();
        match_.to_copy[node] = twin;
        match_.to_source[twin] = node;
        pair_siblings(source_.nodes[node].children, copy_.nodes[twin].children);
    }

    void pair_siblings(const std::vector<int>& in_source, const std::vector<int>& in_copy) {
        if (in_source.empty()) return;
        std::map<std::string_view, std::deque<int>> by_key;
        std::deque<int> unnamed;
        for (const int node : in_copy) {
            by_key[copy_keys_[node]].push_back(node);
            if (copy_.nodes[node].name.empty()) unnamed.push_back(node);
        }
        for (const int node : in_source) pair_with_first_free(node, by_key[source_keys_[node]]);
        for (const int node : in_source) {
            if (source_.nodes[node].name.empty()) pair_with_first_free(node, unnamed);
        }
    }

    const Model& source_;
    const Model& copy_;
    std::vector<std::string> source_keys_;
    std::vector<std::string> copy_keys_;
    NodeMatch match_;
};

}  // namespace

NodeMatch match_nodes(const Model& source, const Model& copy) {
    return Matcher(source, copy).run();
}

bool is_reparented(const Model& source, const Model& copy, const NodeMatch& match, int node) {
    const int parent = source.nodes[node].parent;
    const int twins_parent = copy.nodes[match.to_copy[node]].parent;
    return parent < 0 ? twins_parent >= 0 : twins_parent < 0 || match.to_copy[parent] != twins_parent;
}

}  // namespace shipshape
