#pragma once

#include "render/subject.h"

namespace shipshape {

/// 256 pixels square: the head and shoulders of a creature that stands upright, and the whole of anything else.
Pixels draw_portrait(const Subject& subject, const Posed& posed, bool is_creature);

/// 64 pixels square: the whole.
Pixels draw_icon(const Subject& subject, const Posed& posed);

}  // namespace shipshape
