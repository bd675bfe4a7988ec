#include "verify/pairing.h"

namespace shipshape {
namespace {

/// For each node, `twin` of it or of its nearest ancestor that has one.
std::vector<int> inherit(const Model& model, std::vector<int> twin) {
    for (const int node : parents_first(model)) {
        if (const int parent = model.nodes[node].parent; twin[node] < 0 && parent >= 0) twin[node] = twin[parent];
    }
    return twin;
}

}  // namespace

Pairing pair_up(const Master& master, const Model& copy) {
    const Model& source = master.model;
    Pairing pairing{master, copy, match_nodes(source, copy)};
    pairing.owner = inherit(copy, pairing.match.to_source);
    std::vector<int> shared(source.nodes.size());
    for (int node = 0; node < std::ssize(shared); ++node) shared[node] = pairing.match.to_copy[node] < 0 ? -1 : node;
    shared = inherit(source, std::move(shared));
    for (int node = 0; node < std::ssize(source.nodes); ++node) {
        if (source.nodes[node].mesh >= 0) pairing.groups[shared[node]].in_master.push_back(node);
    }
    for (int node = 0; node < std::ssize(copy.nodes); ++node) {
        if (copy.nodes[node].mesh >= 0) pairing.groups[pairing.owner[node]].in_copy.push_back(node);
    }
    pairing.remedy = pairing.pivot_remedy = "build it again from this source with shipshape build";
    return pairing;
}

std::string group_label(const Pairing& pairing, int owner) {
    return owner < 0 ? "the model" : node_label(pairing.master.model, owner);
}

}  // namespace shipshape
