#include "texture/pyramid.h"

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

}  // namespace

Pyramid::Pyramid(Pixels source, Filter filter, bool has_islands)
    : source_(std::move(source)), filter_(std::move(filter)), has_islands_(has_islands) {
    if (filter_.use.alpha == AlphaUse::cutout) covered_ = coverage(source_, filter_.use.cutoff);
    if (has_islands) filter_.use.alpha = AlphaUse::blend;
}

const Pixels& Pyramid::filtered(Extent extent) {
    if (extent == extent_of(source_)) return source_;
    return filtered_.get(extent,
                         [&] { return resample(filtered(parent_of(extent, extent_of(source_))), extent, filter_); });
}

// Apart from `filtered`, so that no level is made from alpha that was already bent, or from a gutter.
const Pixels& Pyramid::at(Extent extent) {
    const bool is_thinned = filter_.use.alpha == AlphaUse::cutout && extent != extent_of(source_);
    if (!is_thinned && !has_islands_) return filtered(extent);
    return finished_.get(extent, [&] {
        Pixels level = filtered(extent);
        if (is_thinned) {
            restore_coverage(level, filter_.use.cutoff, covered_);
        } else {
            spread_visible_color(level, filter_.use);
            make_opaque(level);
        }
        return level;
    });
}

}  // namespace shipshape
