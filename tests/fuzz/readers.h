#pragma once

#include "base/error.h"
#include "base/files.h"

namespace shipshape::test {

/// Gives `bytes` to every reader but that of whole models. Returns what went wrong other than a refusal with a cause.
std::vector<Problem> try_readers(ByteView bytes);

/// Writes one sound input for each of those readers.
void write_reader_seeds(const Path& folder);

}  // namespace shipshape::test
