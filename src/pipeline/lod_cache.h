#pragma once

#include "lod/picture_check.h"
#include "pipeline/lod_stage.h"

namespace shipshape {

/// Of all that a model's LODs are made from and judged by. Names, and clips but for their test poses, are not among it.
std::string lod_input_hash(const Model& model, const std::vector<MeshInstances>& instances,
                           std::span<const WorldPose> poses);

Bytes to_bytes(const Lod& lod);

/// `master` gives all that a LOD shares with it.
Lod lod_from_bytes(ByteView bytes, const Model& master, const Tier& tier);

}  // namespace shipshape
