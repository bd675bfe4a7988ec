#pragma once

#include <string>

#include "base/bytes.h"

namespace shipshape {

/// As `sha256sum` prints it, for what users must be able to check and pin.
std::string sha256(ByteView bytes);

}  // namespace shipshape
