#pragma once

#include "contract/conventions.h"
#include "sprite/sprite_set.h"

namespace shipshape {

/// Reads Aseprite's JSON export, as a hash or an array, and the sheet beside it.
SpriteSet import_aseprite(const Path& file, const Conventions& conventions);

}  // namespace shipshape
