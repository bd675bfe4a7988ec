#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shipshape {

enum class Quoting : std::uint8_t { posix, windows };

/// That of the shell which the user is likely to have.
Quoting usual_quoting();

/// `text` as one word of a command. For Windows, both PowerShell and cmd read it, unless it has a character that only
/// PowerShell can be kept from acting on.
std::string shell_word(std::string_view text, Quoting quoting = usual_quoting());

}  // namespace shipshape
