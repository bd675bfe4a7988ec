#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "shipshape/problem.h"

namespace shipshape::cli {

/// Results go to standard output, at once.
void print(std::string_view text);

/// Progress, warnings and errors go to standard error.
void print_note(std::string_view text);
void print_problems(std::string_view label, const std::vector<Problem>& problems);

/// Runs `work`, and prints whatever stops it.
Status reporting_errors(bool json, const std::function<Status()>& work);

/// The first column is flush left, and so is the last; those between are flush right.
std::string table(const std::vector<std::vector<std::string>>& rows);

/// Says that a cut or a rig is now in `settings`, and how to build it.
std::string saved_line(std::string_view what, const std::filesystem::path& settings);

}  // namespace shipshape::cli
