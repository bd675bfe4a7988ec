#pragma once

#include <string>

namespace shipshape {

/// As a shell matches `*`, `?` and `[a-z]`.
bool wildcard_matches(const std::string& pattern, const std::string& name);

}  // namespace shipshape
