#pragma once

#include "base/files.h"

namespace shipshape::test {

/// Writes small models that between them use most of what the reader knows, each as `.glb` and as `.gltf`.
void write_seeds(const Path& folder);

}  // namespace shipshape::test
