#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace shipshape::scad {

/// What differs between two imports of a vehicle, each as a phrase.
std::vector<std::string> changes(const Model& before, const Model& after);

}  // namespace shipshape::scad
