#pragma once

#include <vector>

#include "base/field.h"
#include "formats/sprite.h"

namespace shipshape {

/// One frame of an Aseprite document's timeline.
struct TimelineFrame {
    SpriteFrame frame;
    double duration_ms = 0;
};

/// The frames of an export, in the order that its tags count them. `text` is the file that `root` was parsed from.
/// Adds their cells to `cells`.
std::vector<TimelineFrame> read_timeline(const Field& root, ByteView text, std::vector<SpriteCell>& cells);

}  // namespace shipshape
