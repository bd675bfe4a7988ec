#pragma once

#include "render/subject.h"

namespace shipshape {

/// 256 pixels square: the head and shoulders of one that stands upright, and the whole of anything else.
Pixels draw_portrait(const Subject& subject, const Posed& posed);

/// 64 pixels square: the whole.
Pixels draw_icon(const Subject& subject, const Posed& posed);

}  // namespace shipshape
