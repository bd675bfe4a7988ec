#pragma once

#include <string>
#include <vector>

#include "controls/catalogue.h"
#include "shipshape/verify.h"

namespace shipshape::controls {

struct Outcome {
    std::string name;
    std::string rule;
    std::vector<std::string> broken_failed_by;  ///< Rules, each once.
    std::vector<std::string> twin_failed_by;
    bool holds = false;  ///< The broken model failed for its own reason, and its twin passed.
};

/// Writes each control's models to a temporary folder, and runs the ordinary gate on them.
std::vector<Outcome> run(const std::vector<Control>& controls);

/// As a report of `verify`: a file for each control, which fails when the control does not hold.
VerifyReport to_report(const std::vector<Outcome>& outcomes);

/// As `shipshape verify --controls --json` prints it.
std::string to_json(const std::vector<Outcome>& outcomes);

}  // namespace shipshape::controls
