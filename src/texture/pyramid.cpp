#include "texture/pyramid.h"

#include <algorithm>
#include <utility>

#include "texture/alpha.h"

namespace shipshape {
namespace {

/// The smallest of the source's own mip sizes that is at least twice `extent`; failing that, the source's.
Extent parent_of(Extent extent, Extent source) {
    const auto suffices = [](int side, int wanted) { return side >= 2 * wanted || (side == 1 && wanted == 1); };
    Extent parent = source;
    for (Extent next = halved(parent); next != parent && next != extent; next = halved(parent)) {
        if (!suffices(next.width, extent.width) || !suffices(next.height, extent.height)) break;
        parent = next;
    }
    return parent;
}

const Pixels& level_of(Pyramid& pyramid, Extent extent, Extent source, const Filter& filter) {
    if (const auto made = pyramid.find(extent); made != pyramid.end()) return made->second;
    const Extent parent = parent_of(extent, source);
    Pixels level = resample(level_of(pyramid, parent, source, filter), extent, filter);
    return pyramid[extent] = std::move(level);
}

}  // namespace

Pyramid build_pyramid(Pixels source, const Filter& filter, std::span<const Extent> extents) {
    const bool cutout = filter.use.alpha == AlphaUse::cutout;
    const double covered = cutout ? coverage(source, filter.use.cutoff) : 1;
    const Extent whole = extent_of(source);
    Pyramid pyramid;
    pyramid[whole] = std::move(source);
    for (const Extent extent : extents) level_of(pyramid, extent, whole, filter);
    std::erase_if(pyramid, [&](const auto& level) { return std::ranges::find(extents, level.first) == extents.end(); });

    // Last, so that no level is filtered from alpha that was already bent.
    if (cutout) {
        for (auto& [extent, level] : pyramid) {
            if (extent != whole) restore_coverage(level, filter.use.cutoff, covered);
        }
    }
    return pyramid;
}

}  // namespace shipshape
