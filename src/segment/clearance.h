#pragma once

#include <array>
#include <optional>

#include "segment/split.h"

namespace shipshape {

struct Clearance {
    std::optional<std::array<double, 2>> free_swing_deg;  ///< Of a hinge, each way, up to half a turn or its range.
    std::optional<Problem> warning;
};

/// Sweeps a planned part through its motion, past all else at rest.
Clearance find_clearance(const Cuttable& cuttable, const PlannedCut& cut);

}  // namespace shipshape
