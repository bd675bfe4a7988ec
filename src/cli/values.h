#pragma once

#include <string>
#include <vector>

#include "shipshape/rig.h"

/// Flags whose values are lists of numbers. `form` shows the user what was expected.
namespace shipshape::cli {

[[noreturn]] void refuse_value(const std::string& text, const std::string& form);

/// Groups parted by `:`, of numbers parted by `,`. Their sizes must be one of `shapes`.
std::vector<std::vector<double>> number_groups(const std::string& text, const std::string& form,
                                               const std::vector<std::vector<std::size_t>>& shapes);

/// Each is `JOINT@X,Y,Z`.
JointMarks read_marks(const std::vector<std::string>& texts);

}  // namespace shipshape::cli
