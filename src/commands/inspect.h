#pragma once

#include "prepare/master.h"
#include "shipshape/inspect.h"

namespace shipshape {

Inspection inspect_master(const Source& source, const SourceFiles& files, const Master& master,
                          bool lists_nodes = false);

}  // namespace shipshape
