#pragma once

#include <optional>

#include "base/files.h"

namespace shipshape {

/// Of files with one name, an earlier format wins.
enum class ModelFormat : std::uint8_t { gltf, vrm, fbx, obj, zip };

/// By its extension, in any case.
std::optional<ModelFormat> format_named(const Path& path);

/// By its first bytes where they tell, and else by its name. Anything unknown is tried as glTF.
ModelFormat format_of(const Path& path);

}  // namespace shipshape
