#pragma once

#include <string_view>

#include "base/bytes.h"
#include "gltf/vocabulary.h"
#include "model/mesh.h"

namespace shipshape {

/// A stream as the bytes of an accessor.
struct Packed {
    Component component = Component::float32;
    bool normalized = false;
    std::size_t stride = 0;
    std::string_view filter;  ///< The meshopt filter that a reader must undo, if any.
    Bytes bytes;
};

/// Storages that need a meshopt filter fall back to floats without `compress`. With `aligned`, each element takes
/// a multiple of four bytes, as a vertex attribute's must.
Packed pack(const Stream& stream, bool compress, bool aligned);

/// Rounds unit vectors as a reader will find them in a compressed file. Other streams are exact already.
void round_directions(Stream& stream);

}  // namespace shipshape
