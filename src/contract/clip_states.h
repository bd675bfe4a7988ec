#pragma once

#include <string>
#include <vector>

#include "contract/conventions.h"
#include "model/model.h"

namespace shipshape {

/// Where a clip was filed, and how sure that is.
struct ClipFiling {
    std::string state;  ///< Empty when it is in no pool.
    std::string doubt;  ///< Why it is in no pool, or what else it might be. Empty when there is no doubt.
};

/// One for each clip of the model.
std::vector<ClipFiling> file_clips(const Model& model, const Conventions& conventions);

/// Whether a clip goes in the mesh-less file that all rungs share: a skinned model's does, unless it drives morphs
/// or other things that only the rungs have.
bool is_shared_clip(const Model& model, const Clip& clip);

}  // namespace shipshape
