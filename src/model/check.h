#pragma once

#include "model/model.h"

namespace shipshape {

/// Throws unless the nodes form trees, within the limits of size and depth, whose links agree both ways.
void check_hierarchy(const Model& model);

/// Throws unless morph targets are few enough, in each mesh and over all nodes, for poses to be made.
void check_morph_counts(const Model& model);

/// Throws unless everything that the algorithms rely on holds: the hierarchy, every index in range, streams of
/// matching lengths, finite numbers, key times in order.
void check(const Model& model);

}  // namespace shipshape
