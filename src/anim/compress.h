#pragma once

#include <vector>

#include "model/model.h"

namespace shipshape {

/// The model's clips with fewer and rounder keys. Played through the bone chain, each keeps every vertex within
/// `limit_m` of where the original puts it, and keeps its duration. Without `compact`, keys stay exact floats.
///
/// A track that only holds the rest pose goes when no clip at all moves its channel. Otherwise it stays, so that a
/// player which does not reset between clips shows no leftover pose.
std::vector<Clip> compress_clips(const Model& model, double size_m, double limit_m, bool compact);

}  // namespace shipshape
