#pragma once

#include <functional>

#include "base/files.h"

namespace shipshape {

/// Makes `change`, which may replace several files of a folder, seem to happen at once. It is made first to a twin of
/// hard links, which stands in for the folder while that is changed too. The caller holds the folder's lock. Returns
/// false, having changed nothing, where the file system cannot do this.
bool change_at_once(const Path& folder, const std::function<void(const Path& folder)>& change);

/// A folder's real path, even as a shell inside it sees it while its twin stands in.
Path lasting_path(const Path& folder);

}  // namespace shipshape
