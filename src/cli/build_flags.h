#pragma once

#include "cli/command.h"
#include "shipshape/build.h"

namespace shipshape::cli {

/// Declares the flags that say how to build, which `build` and `view --watch` share.
void define_build_flags(Command& command, BuildOptions& options, bool& no_cache);

}  // namespace shipshape::cli
