#pragma once

#include <map>

#include "base/bytes.h"
#include "model/model.h"

namespace shipshape {

/// A GLB with the node tree of `after`, and every other byte of meaning as it was: the binary chunk is not touched,
/// and neither is any JSON that Shipshape does not know.
///
/// `before` is the file as read. `after` keeps its nodes' indices, and may add nodes. `new_holders` says, for each
/// node that gave up its mesh, which node has it now.
Bytes patch_nodes(const Blob& glb, const Model& before, const Model& after, const std::map<int, int>& new_holders);

}  // namespace shipshape
