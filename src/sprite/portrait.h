#pragma once

#include "render/scene.h"

namespace shipshape {

/// 256 pixels square: the head and shoulders of a creature that stands upright, and the whole of anything else.
Pixels draw_portrait(const RenderScene& scene, const PosedVertices& posed, bool is_creature);

/// All of it, in a square.
Pixels draw_whole(const RenderScene& scene, const PosedVertices& posed, int side);

}  // namespace shipshape
