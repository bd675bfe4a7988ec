#pragma once

#include <vector>

#include "cad/vehicle.h"

namespace shipshape::scad {

struct Proofs {
    std::vector<CadProof> figures;  ///< That of the whole first.
    Problems failures;
};

/// That the parts make up the whole, and that each joint takes its part where the CAD draws it.
Proofs prove(const Manifest& manifest, const Vehicle& vehicle);

}  // namespace shipshape::scad
