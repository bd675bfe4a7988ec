#pragma once

#include "model/mesh.h"

namespace shipshape {

/// MikkTSpace tangents, as glTF asks for, of triangles that have NORMAL and TEXCOORD_0 and share no vertex.
Stream find_tangents(const Primitive& primitive);

}  // namespace shipshape
