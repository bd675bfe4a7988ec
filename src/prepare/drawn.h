#pragma once

#include <optional>

#include "prepare/library.h"
#include "sprite/sprite_set.h"

namespace shipshape {

/// Empty unless `file` is named as a sprite's data. One of another format is passed over with a warning.
std::optional<DrawnSource> as_drawn_source(const Path& file, const Path& root, const Path& relative,
                                           Problems& warnings);

/// A drawn sprite as it is shipped. Nothing in it is lossy, so equal sources give equal names.
struct DrawnFiles {
    ManifestDrawn listing;
    std::map<std::string, Blob> files;  ///< By their paths from the manifest.
};

DrawnFiles prepare_drawn(const DrawnSource& source);

}  // namespace shipshape
