#include "platform/console.h"

#include <unistd.h>

namespace shipshape {

bool input_is_terminal() {
    return isatty(STDIN_FILENO) != 0;
}

bool errors_go_to_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

std::FILE* open_null_stream() {
    return std::fopen("/dev/null", "we");
}

}  // namespace shipshape
