#include <iostream>

#include "platform/api_windows.h"
#include "platform/console.h"

namespace shipshape {
namespace {

HANDLE handle_of(Standard stream) {
    return GetStdHandle(STD_INPUT_HANDLE - static_cast<DWORD>(stream));
}

}  // namespace

bool is_terminal(Standard stream) {
    DWORD mode = 0;
    if (GetConsoleMode(handle_of(stream), &mode) == 0) return false;
    return stream == Standard::input ||
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool write_to(Standard stream, std::string_view text) {
    DWORD written = 0;
    // A console would read bytes in its own code page, and changing that would outlast this program.
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode) != 0) {
        const std::wstring wide = to_utf16(text);
        return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr) != 0;
    }
    return text.empty() ||
           WriteFile(handle_of(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0;
}

std::string read_line() {
    std::string line;
    std::getline(std::cin, line);
    return line;
}

std::function<void(std::size_t, std::size_t)> parent_progress() {
    return {};
}

std::FILE* open_null_stream() {
    return std::fopen("NUL", "w");
}

}  // namespace shipshape
