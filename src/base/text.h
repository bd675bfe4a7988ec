#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shipshape {

/// `text` with ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// `text` with every `from`, which is not empty, changed to `to`.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// `text` with control characters escaped, so that a name from a file cannot drive a terminal.
std::string printable(std::string_view text);

/// `text` as a JSON string, quotes included.
std::string json_string(std::string_view text);

/// To nine digits, which is more than a float holds and hides the noise of arithmetic.
double tidy(double value);

template <class Numbers>
std::vector<double> tidy_list(const Numbers& numbers) {
    std::vector<double> list;
    list.reserve(numbers.size());
    for (const double value : numbers) list.push_back(tidy(value));
    return list;
}

/// 0.0203 gives `2.03%`.
std::string percent(double share);

/// 1234567 gives `1.23 MB`.
std::string byte_size(std::uint64_t bytes);

/// 1234567 gives `1,234,567`.
std::string grouped(std::uint64_t number);

/// `1 clip`, `2 clips`.
std::string counted(std::uint64_t number, std::string_view noun);

/// `a, b, c and 9 more`.
std::string some_of(std::span<const std::string> names);

}  // namespace shipshape
