#pragma once

#include "base/error.h"
#include "import/companions.h"
#include "import/model_format.h"
#include "model/model.h"

namespace shipshape {

/// An FBX or an OBJ, in metres with Y up, and with each node's origin on its pivot. Its weights and normals may need
/// fixing, and no vertex is shared. What cannot be kept is named in `warnings`.
Model read_fbx_or_obj(ByteView bytes, ModelFormat format, const Path& path, Companions& companions, Problems& warnings);

}  // namespace shipshape
