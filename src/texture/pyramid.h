#pragma once

#include "base/once_map.h"
#include "texture/resample.h"

namespace shipshape {

/// One picture at any sizes, with a cut-out's coverage kept. A level depends only on the source and its own size,
/// never on which others were asked for. Any thread may use it.
class Pyramid {
public:
    /// With `has_islands`, the source's alpha marks its UV islands. Each level is then filtered from those alone, has
    /// its gutters filled from them, and is opaque.
    Pyramid(Pixels source, Filter filter, bool has_islands = false);

    const Pixels& at(Extent extent);

private:
    const Pixels& filtered(Extent extent);

    Pixels source_;
    Filter filter_;
    bool has_islands_;
    double covered_ = 1;
    OnceMap<Extent, Pixels> filtered_;
    OnceMap<Extent, Pixels> finished_;
};

}  // namespace shipshape
