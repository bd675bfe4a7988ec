#pragma once

#include "base/error.h"
#include "base/files.h"
#include "model/model.h"

struct aiScene;

namespace shipshape {

/// Adds the scene's materials, in order, with their colour, normal and emission maps.
void read_fbx_materials(const aiScene& scene, const Path& root, Model& model, Problems& warnings);

}  // namespace shipshape
