#pragma once

#include <vector>

#include "base/error.h"
#include "formats/cut.h"
#include "segment/detach.h"

namespace shipshape {

struct PlannedCut {
    PartFaces limb;
    Cut settled;  ///< What repeats it exactly.
    double radius_m = 0;
    int folds = 0;
};

/// Which faces become which part. Nothing is changed yet.
struct SplitPlan {
    Cuttable cuttable;
    std::vector<PlannedCut> cuts;  ///< In order of name.
    Problems warnings;
};

/// Finds each of `cuts`, and if `automatic` whatever else surely turns. Throws, naming the part, if one is not there.
SplitPlan plan_split(const Model& model, const Conventions& conventions, const Cuts& cuts, bool automatic);

/// Detaches the parts. One whose name would not make it the part that it is declares its joint.
void apply_split(Model& model, const Conventions& conventions, const SplitPlan& plan);

}  // namespace shipshape
