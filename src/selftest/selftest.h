#pragma once

#include <string>
#include <vector>

#include "selftest/catalogue.h"
#include "shipshape/verify.h"

namespace shipshape::selftest {

struct Outcome {
    std::string name;
    std::string rule;
    std::vector<std::string> broken_failed_by;  ///< Rules, each once.
    std::vector<std::string> twin_failed_by;
    bool holds = false;  ///< The broken model failed for its own reason, and its twin passed.
};

/// Writes each test's models to a temporary folder, and runs the ordinary checks on them.
std::vector<Outcome> run(const std::vector<SelfTest>& selftest);

/// As a report of `verify`: a file for each test, which fails when the test does not hold.
VerifyReport to_report(const std::vector<Outcome>& outcomes);

/// As `shipshape verify --selftest --json` prints it.
std::string to_json(const std::vector<Outcome>& outcomes);

}  // namespace shipshape::selftest
