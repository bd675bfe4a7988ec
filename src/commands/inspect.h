#pragma once

#include "prepare/library.h"
#include "shipshape/inspect.h"

namespace shipshape {

/// Throws when it cannot be read.
Inspection inspect_source(const Source& source, bool lists_nodes = false);

}  // namespace shipshape
