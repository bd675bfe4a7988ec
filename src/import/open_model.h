#pragma once

#include "formats/rig_setting.h"
#include "gltf/file.h"
#include "shipshape/merge.h"

namespace shipshape {

/// Any source, as glTF: a file of any format, or a folder of a character and its clips. It may name files under
/// `root`. With `merging`, it is merged; so is an archive that holds several files with clips. `hints` are for a
/// character that must be rigged for that.
GltfFile open_model(const Path& path, const Path& root, const std::optional<MergeOptions>& merging = std::nullopt,
                    const RigHints& hints = {});

}  // namespace shipshape
