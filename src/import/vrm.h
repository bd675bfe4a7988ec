#pragma once

#include "gltf/file.h"
#include "model/model.h"

namespace shipshape {

/// Gives a model that was read from a VRM 0 or 1 its humanoid bone map, its facing and its authors' credit. One warning
/// of what is left out replaces those of its extensions.
void apply_vrm(const GltfFile& file, Model& model, Problems& warnings);

}  // namespace shipshape
