#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

using Problems = std::vector<Problem>;

/// Throws an `Error` that names no file yet: the caller that knows the file adds it with `about_file`.
[[noreturn]] void fail(std::string cause, std::string remedy);

/// Runs `work`, naming `file` in any `Error` that does not name one.
template <class Work>
decltype(auto) about_file(const std::string& file, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Error& error) {
        Problem problem = error.problem();
        if (problem.file.empty()) problem.file = file;
        throw Error(std::move(problem));
    }
}

/// Runs `work` and returns what stopped it, whatever was thrown, so that one bad file does not stop the others.
std::optional<Problem> attempt(const std::string& file, const std::function<void()>& work);

/// Runs `work`, and lets nothing but an `Error` out of it, as the public functions promise.
void or_throw(const std::function<void()>& work);

/// Appends `found` to `all`, naming `file` in each problem that does not name one.
void add_problems(Problems& all, Problems found, const std::string& file);

}  // namespace shipshape
