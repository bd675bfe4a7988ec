#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace shipshape {

enum class Standard : std::uint8_t { input, output, errors };

/// Whether a person is at the other end. For output, also that it understands ANSI escapes.
bool is_terminal(Standard stream);

/// Writes UTF-8 at once, and as it is. False when it cannot.
bool write_to(Standard stream, std::string_view text);

/// From standard input, without its line break.
std::string read_line();

/// Tells the program that started this one how far it is. Empty unless that program has asked.
std::function<void(std::size_t done, std::size_t total)> parent_progress();

/// Discards what is written to it, for a library that insists on a stream. The caller closes it.
std::FILE* open_null_stream();

}  // namespace shipshape
