#pragma once

#include "image/image.h"
#include "rig/figure.h"

namespace shipshape {

/// The figure in the colours of its bones, with its skeleton: at rest from the front and the side, then in four poses.
Pixels draw_rig(const RiggedFigure& figure);

}  // namespace shipshape
