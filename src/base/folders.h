#pragma once

#include <vector>

#include "base/files.h"

namespace shipshape {

/// Every file under a folder that is not hidden, in order. Links are followed, but never round a loop.
std::vector<Path> visible_files(const Path& folder);

/// Changes when any of them is written, made or removed. It reads none.
std::string stamp_of(const std::vector<Path>& files);

/// Whether the file system's clock has moved on since the file last changed, so that its stamp will show the next
/// change.
bool has_settled(const Path& file);

}  // namespace shipshape
