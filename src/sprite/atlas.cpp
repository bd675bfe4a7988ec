#include "sprite/atlas.h"

#include <algorithm>

#include "geometry/shelf_packing.h"

namespace shipshape {
namespace {

std::size_t offset_of(const Pixels& picture, int x, int y) {
    return 4 * ((static_cast<std::size_t>(y) * picture.width) + x);
}

void copy_part(const Pixels& from, const PixelRect& part, Pixels& to, int left, int top) {
    for (int y = 0; y < part.height; ++y)
        std::copy_n(&from.rgba[offset_of(from, part.left, part.top + y)], 4 * part.width,
                    &to.rgba[offset_of(to, left, top + y)]);
}

/// Even, so that no two cells share a sample of a codec's half-size chroma.
int with_gutter(int length) {
    return length + (length % 2) + (2 * cell_gutter);
}

}  // namespace

PixelRect visible_part(const Pixels& picture) {
    Eigen::AlignedBox2i seen;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            if (picture.rgba[offset_of(picture, x, y) + 3] > 0) seen.extend(Eigen::Vector2i(x, y));
        }
    }
    if (seen.isEmpty()) return {};
    return {seen.min().x(), seen.min().y(), seen.sizes().x() + 1, seen.sizes().y() + 1};
}

Pixels cropped(const Pixels& picture, const PixelRect& part) {
    Pixels crop = blank_pixels(part.width, part.height);
    copy_part(picture, part, crop, 0, 0);
    return crop;
}

void spread_colours(Pixels& picture) {
    // Each pixel learns the nearest seen colour from the neighbours that come before it, forward and then backward.
    constexpr std::uint8_t far = 5;
    const std::size_t count = picture.rgba.size() / 4;
    const auto width = static_cast<std::size_t>(picture.width);
    std::vector<std::uint8_t> steps(count);
    for (std::size_t i = 0; i < count; ++i) {
        if (picture.rgba[(4 * i) + 3] > 0) continue;
        steps[i] = far;
        std::fill_n(&picture.rgba[4 * i], 3, 128);
    }
    const auto learn = [&](std::size_t i, std::size_t from) {
        if (steps[from] + 1 >= steps[i]) return;
        steps[i] = steps[from] + 1;
        std::copy_n(&picture.rgba[4 * from], 3, &picture.rgba[4 * i]);
    };
    for (std::size_t row = 0; row < count; row += width) {
        for (std::size_t i = row; i < row + width; ++i) {
            if (i > row) learn(i, i - 1);
            if (row > 0) learn(i, i - width);
        }
    }
    for (std::size_t end = count; end > 0; end -= width) {
        for (std::size_t i = end; i-- > end - width;) {
            if (i + 1 < end) learn(i, i + 1);
            if (end < count) learn(i, i + width);
        }
    }
}

Atlas pack_atlas(const std::vector<Pixels>& pictures) {
    std::vector<Size2> sizes;
    sizes.reserve(pictures.size());
    for (const Pixels& picture : pictures) sizes.push_back({with_gutter(picture.width), with_gutter(picture.height)});
    const ShelfPacking packing = pack_shelves(sizes, longest_sheet_side);
    Atlas atlas;
    for (const auto& [width, height] : packing.pages) atlas.sheets.push_back(blank_pixels(width, height));
    if (atlas.sheets.empty()) atlas.sheets.push_back(blank_pixels(1, 1));
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const ShelfPlace& place = packing.places[i];
        const SpriteCell& cell =
            atlas.cells.emplace_back(std::to_string(i), place.page, place.left + cell_gutter, place.top + cell_gutter,
                                     pictures[i].width, pictures[i].height);
        copy_part(pictures[i], {0, 0, cell.width, cell.height}, atlas.sheets[cell.sheet], cell.x, cell.y);
    }
    return atlas;
}

}  // namespace shipshape
