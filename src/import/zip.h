#pragma once

#include "base/files.h"

namespace shipshape {

/// Unpacks an archive into an empty folder, and each archive within it into a folder of that one's name. Refuses an
/// entry that would lie outside, and archives past the limits. It makes only plain files.
void unpack_zip(ByteView archive, const Path& folder);

}  // namespace shipshape
