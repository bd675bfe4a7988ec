#pragma once

#include "shipshape/build.h"

namespace shipshape {

/// The options that shape a release's files, as its manifest keeps them.
std::string record_flags(const BuildOptions& options);

/// The same for a shell, each after a space. Only the flags of `record_flags` come out, whatever a manifest says.
std::string flags_for_shell(const std::string& recorded);

}  // namespace shipshape
