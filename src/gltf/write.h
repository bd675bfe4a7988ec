#pragma once

#include "base/bytes.h"
#include "model/model.h"

namespace shipshape {

enum class Compression : std::uint8_t { none, meshopt };

/// A self-contained GLB. Nodes, meshes, materials, textures, skins and clips keep their indices.
Bytes write_glb(const Model& model, Compression compression = Compression::none);

}  // namespace shipshape
