#pragma once

#include <string>
#include <vector>

#include "geometry/line.h"
#include "segment/cuttable.h"

namespace shipshape {

/// Faces that are to become a part.
struct PartFaces {
    std::string name;
    Joint joint;
    Line axis;  ///< In model space, through its pivot.
    Faces faces;
};

/// Moves each limb's faces under a new empty pivot node, and caps both sides of its seams. No vertex changes: the
/// pivot's child undoes the pivot's transform. New nodes and meshes go last. Returns the pivots.
std::vector<int> detach(Model& model, const Cuttable& cuttable, const std::vector<PartFaces>& limbs);

}  // namespace shipshape
