#pragma once

#include "lod/combined_mesh.h"

namespace shipshape {

/// For each face, how much of the time it is seen: 1 when nothing hides it, and up to 2 for a double-sided sheet.
/// A face that is never seen at rest still counts a little, since a game may open, move or hide what covers it.
std::vector<float> find_exposure(const CombinedMesh& mesh);

}  // namespace shipshape
