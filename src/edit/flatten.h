#pragma once

#include "contract/anchors.h"

namespace shipshape {

/// Merges the static meshes under each anchor that share a material, or can once their small textures are in an atlas.
/// Every node stays where it is, so `unit` still holds; those that gave up their meshes are left empty.
void flatten(Model& model, const Unit& unit, const KeepList& keep);

}  // namespace shipshape
