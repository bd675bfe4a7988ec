#pragma once

#include "segment/split.h"
#include "shipshape/split.h"

namespace shipshape {

/// One part for each cut, with how freely it turns. The warnings name no file.
SplitReport describe_cuts(const SplitPlan& plan);

}  // namespace shipshape
