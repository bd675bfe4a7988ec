#pragma once

#include "gltf/accessors.h"

namespace shipshape {

/// The triangles of a Draco-compressed primitive, and those of its attributes that are compressed with them.
Primitive read_draco(const Field& primitive, Accessors& accessors);

}  // namespace shipshape
