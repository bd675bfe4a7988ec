#pragma once

#include <map>
#include <span>

#include "texture/resample.h"

namespace shipshape {

/// One picture at several sizes.
using Pyramid = std::map<Extent, Pixels>;

/// `source` at each of `extents`, with a cut-out's coverage kept. A level depends only on the source and its own
/// size, never on which others were asked for.
Pyramid build_pyramid(Pixels source, const Filter& filter, std::span<const Extent> extents);

}  // namespace shipshape
