#pragma once

#include <vector>

#include "formats/sprite.h"
#include "render/renderer.h"

namespace shipshape {

/// Every GPU that runs WebGL 2 takes a texture of this side.
constexpr int longest_sheet_side = 2048;

/// Transparent pixels round each cell, so that filtering mixes in nothing of its neighbours.
constexpr int cell_gutter = 2;

/// The smallest part of a picture that holds all that can be seen in it. It has no size if nothing can.
PixelRect visible_part(const Pixels& picture);

Pixels cropped(const Pixels& picture, const PixelRect& part);

/// Gives the pixels that cannot be seen the colours of their neighbours, so that neither filtering nor a lossy codec
/// draws a dark fringe.
void spread_colours(Pixels& picture);

struct Atlas {
    std::vector<Pixels> sheets;
    std::vector<SpriteCell> cells;  ///< One for each picture, whose index is its id.
};

/// Each picture must fit on one sheet, with its gutter. There is always a sheet.
Atlas pack_atlas(const std::vector<Pixels>& pictures);

}  // namespace shipshape
