#include <iostream>

#include <unistd.h>

#include "platform/console.h"

namespace shipshape {

bool is_terminal(Standard stream) {
    return isatty(static_cast<int>(stream)) != 0;
}

bool write_to(Standard stream, std::string_view text) {
    return ((stream == Standard::output ? std::cout : std::cerr) << text << std::flush).good();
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
    return std::fopen("/dev/null", "we");
}

}  // namespace shipshape
