#pragma once

#include "model/model.h"
#include "rig/figure.h"
#include "rig/placeholder_clips.h"

namespace shipshape {

/// Those whose meshes make the figure, in the order of `RiggedFigure::surface`.
std::vector<int> figure_nodes(const Model& model);

/// Adds the bones, with Mixamo's names and axes, and binds the meshes to them. No vertex moves. An empty node on the
/// figure goes to the bone that is there.
void add_armature(Model& model, const RiggedFigure& figure, const std::vector<FigureClip>& clips);

}  // namespace shipshape
