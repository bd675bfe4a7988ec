#pragma once

#include <vector>

#include "image/image.h"

// Cheap measures of a picture, from which its filter and its codec are chosen.
namespace shipshape {

/// Where the cells of a palette meet, as shares of its width and height, in rising order.
struct CellWalls {
    std::vector<double> across;
    std::vector<double> down;
};

/// Whether a mesh is likely to take whole faces' colours from single spots of `pixels`: it is tiny, or small and
/// sampled without filtering, or made of flat colours and straight gradients.
bool is_palette(const Pixels& pixels, bool nearest);

/// The long, hard, upright and level edges of `pixels`.
CellWalls find_cell_walls(const Pixels& pixels);

/// The root-mean-square error, in eight-bit steps, of a codec that is perfect but for giving each square of
/// `block` texels one hue. That is 4 for ETC1S, and 2 for lossy WebP and JPEG. Flat squares do not count, so the
/// empty part of an atlas hides nothing.
double shared_chroma_error(const Pixels& pixels, int block);

/// The picture with each block of 4 x 4 as near as ETC1S can hold it. The real codec also shares blocks, and loses
/// more.
Pixels simulate_etc1s(const Pixels& pixels);

/// The share of texels in which some channel differs by more than `steps`, between pictures of one size.
double share_changed(const Pixels& a, const Pixels& b, int steps);

}  // namespace shipshape
