#pragma once

#include "base/error.h"
#include "base/files.h"
#include "model/model.h"

namespace shipshape {

/// An FBX file, in metres with Y up. Textures are those inside it, or files of the same name under `root`. What
/// cannot be kept is named in `warnings`.
Model read_fbx(const Path& path, const Path& root, Problems& warnings);

}  // namespace shipshape
