#pragma once

#include "render/subject.h"

namespace shipshape {

/// 256 pixels square: the head and shoulders of a creature that stands upright, and the whole of anything else.
Pixels draw_portrait(const Subject& subject, const Posed& posed, bool is_creature);

/// All of it, in a square.
Pixels draw_whole(const Subject& subject, const Posed& posed, int side);

}  // namespace shipshape
