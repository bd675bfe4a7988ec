#pragma once

#include "base/bytes.h"
#include "geometry/surface.h"

namespace shipshape::scad {

/// Binary STL, as OpenSCAD writes it. Each triangle has points of its own.
Surface read_stl(ByteView bytes);

}  // namespace shipshape::scad
