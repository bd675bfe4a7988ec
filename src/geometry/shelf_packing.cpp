#include "geometry/shelf_packing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shipshape {

ShelfPacking pack_shelves(const std::vector<Size2>& sizes, int longest_side) {
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i][1]; });
    double area = 0;
    int widest = 0;
    for (const auto& [width, height] : sizes) {
        area += static_cast<double>(width) * height;
        widest = std::max(widest, width);
    }
    const int page_width = std::min(static_cast<int>(std::min(std::sqrt(area), 1e6)) + widest, longest_side);

    ShelfPacking packing{std::vector<ShelfPlace>(sizes.size())};
    ShelfPlace next{-1, page_width, longest_side};
    int shelf_height = 0;
    for (const std::size_t i : order) {
        const auto [width, height] = sizes[i];
        if (next.left + width > page_width) next = {next.page, 0, next.top + std::exchange(shelf_height, height)};
        if (next.top + shelf_height > longest_side) {
            next = {next.page + 1, 0, 0};
            packing.pages.emplace_back();
        }
        packing.places[i] = next;
        next.left += width;
        packing.pages.back() = {std::max(packing.pages.back()[0], next.left), next.top + shelf_height};
    }
    return packing;
}

}  // namespace shipshape
