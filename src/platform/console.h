#pragma once

#include <cstdio>

namespace shipshape {

/// Whether a person can answer a question on standard input.
bool input_is_terminal();

/// Whether standard error can show a progress bar.
bool errors_go_to_terminal();

/// Discards what is written to it, for a library that insists on a stream. The caller closes it.
std::FILE* open_null_stream();

}  // namespace shipshape
