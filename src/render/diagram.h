#pragma once

#include <string_view>

#include "image/image.h"
#include "render/raster.h"

namespace shipshape {

/// A model in flat colours, with white rods for its axes or bones.
struct Diagram {
    Surface surface;
    std::vector<Vec3> colors;  ///< Of each triangle, from 0 to 255.
    Surface rods;
    double hidden_rod_share = 0.4;  ///< How much a rod shows through what hides it.
};

/// In pixels.
constexpr int diagram_side = 560;

/// They repeat after seven.
Vec3 diagram_color(std::size_t index);
std::string_view diagram_color_name(std::size_t index);

void add_rod(Diagram& diagram, const Vec3& from, const Vec3& to, double radius);

/// A view that has all of `surfaces` in it.
RasterTarget fitted_view(const Mat3& axes, std::initializer_list<const Surface*> surfaces);

/// Into one square of `picture`.
void draw_diagram(const Diagram& diagram, const RasterTarget& view, Pixels& picture, int column, int row);

}  // namespace shipshape
