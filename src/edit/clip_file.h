#pragma once

#include "model/model.h"

namespace shipshape {

/// A mesh-less model that holds `clips`, with every node of `model` at its index. It has no source hash,
/// so equal rigs and clips make equal files.
Model make_clip_file(const Model& model, std::vector<Clip> clips);

/// Rounds a clip file's rest pose to seven digits, and forgets the bind pose, which only a mesh needs.
void shorten_skeleton(Model& file);

}  // namespace shipshape
