#pragma once

#include "contract/unit.h"

namespace shipshape {

/// Where the shipped clips are.
struct ClipLayout {
    std::vector<bool> is_shared;  ///< For each clip: it is in the animations file, and not in the LODs.
    std::vector<int> nodes;       ///< For each node of that file, its twin in the LODs, or -1.
};

/// For an asset with a file of clips of its own, unless they are to be embedded.
ClipLayout usual_clip_layout(const Model& model, bool embed_clips);

/// The unit as `schemas/unit.schema.json` describes it.
OrderedJson to_sidecar(const Model& model, const Unit& unit, const ClipLayout& layout);

}  // namespace shipshape
