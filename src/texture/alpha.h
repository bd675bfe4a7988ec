#pragma once

#include "image/image.h"
#include "texture/image_uses.h"

namespace shipshape {

/// Sets alpha to 255, and leaves the colour alone.
void make_opaque(Pixels& pixels);

/// Gives texels with no alpha the colour of the visible ones near them. A GPU filters colour without regard to
/// alpha, so whatever lies under the transparent parts shows as a fringe.
void spread_visible_color(Pixels& pixels, const ImageUse& use);

/// The share of texels that pass an alpha test at `cutoff`, which runs from 0 to 1.
double coverage(const Pixels& pixels, double cutoff);

/// The share of texels that pass `cutoff` while the one to their left or above fails, or the reverse.
double outline_share(const Pixels& pixels, double cutoff);

/// Bends alpha so that `share` of the texels pass `cutoff`. Without this, leaves and fences thin away with distance.
void restore_coverage(Pixels& pixels, double cutoff, double share);

}  // namespace shipshape
