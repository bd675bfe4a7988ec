#pragma once

#include "geometry/weld.h"

namespace shipshape {

/// For each wedge, what meshoptimizer should keep besides the shape, each number scaled by how much a change in it
/// shows.
using WeightedAttributes = Stream;

/// `scale` takes the primitive's lengths to shares of its size.
WeightedAttributes weigh_attributes(const Primitive& primitive, const VertexClasses& wedges, double scale);

}  // namespace shipshape
