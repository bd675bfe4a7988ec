#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace shipshape::cli {

/// Draws a bar on standard error, and wipes it when `done` reaches `total`. Empty when that is not a terminal.
std::function<void(std::size_t done, std::size_t total)> progress_bar(const std::string& label);

}  // namespace shipshape::cli
