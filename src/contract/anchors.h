#pragma once

#include <string>
#include <vector>

#include "contract/unit.h"

namespace shipshape {

/// Names of nodes, or globs over them, that flattening must leave as they are.
using KeepList = std::vector<std::string>;

/// For each node, whether the list names it, or a package gives it a field or a component.
std::vector<bool> kept_nodes(const Model& model, const Unit& unit, const KeepList& keep);

/// For each node, whether a game or a clip may move it, hide it or look for it: what hangs under it must stay there.
std::vector<bool> anchor_nodes(const Model& model, const Unit& unit, const KeepList& keep);

/// The entries that name no node.
KeepList unmatched(const Model& model, const KeepList& keep);

}  // namespace shipshape
