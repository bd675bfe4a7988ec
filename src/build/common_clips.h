#pragma once

#include <optional>

#include "build/recipe.h"
#include "prepare/master.h"

namespace shipshape {

struct CommonClips {
    Blob glb;
    ClipLayout layout;
};

/// The file of clips that several skins have in common, compressed without regard to any one mesh, so that each of
/// their builds makes the same bytes. Empty when it would not move this master within the bound, which then gets its
/// own.
std::optional<CommonClips> build_common_clips(const Master& master, const GltfFile& file, const Recipe& recipe,
                                              Workshop& workshop);

}  // namespace shipshape
