#pragma once

#include "contract/hubs.h"

namespace shipshape {

/// Gives a node the rest transform `matrix`. Throws when that has shear, which no node can hold.
void set_rest(Model& model, int node, const Affine& matrix);

/// Whether a clip moves, turns or scales the node.
bool is_animated(const Model& model, int node);

/// Puts an empty pivot node on its fitted shaft, and moves its children the other way, so the picture stays the same.
/// Returns false, changing nothing, when it is there already to within what the fit can tell.
bool move_pivot_to_fit(Model& model, const Part& part, const HubFit& fit);

}  // namespace shipshape
