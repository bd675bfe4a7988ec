#pragma once

#include <string>

#include "prepare/master.h"

namespace shipshape {

/// What an author should know about a source that builds, each with its remedy.
Problems authoring_advice(const Master& master, const std::string& id, const std::string& path);

/// The part of it that `verify` repeats: parts that hold their own mesh are safe only with `build`.
Problems loaded_pivot_advice(const Master& master, const std::string& path);

}  // namespace shipshape
