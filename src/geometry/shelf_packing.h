#pragma once

#include <array>
#include <vector>

namespace shipshape {

using Size2 = std::array<int, 2>;

struct ShelfPlace {
    int page = 0;
    int left = 0;
    int top = 0;
};

struct ShelfPacking {
    std::vector<ShelfPlace> places;  ///< One for each rectangle.
    std::vector<Size2> pages;        ///< As much of each as is used.
};

/// Packs rectangles in rows, from the tallest down, on pages that are about square. None may be longer than
/// `longest_side`.
ShelfPacking pack_shelves(const std::vector<Size2>& sizes, int longest_side);

}  // namespace shipshape
