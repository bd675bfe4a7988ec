#pragma once

#include <string>
#include <vector>

#include "contract/conventions.h"
#include "model/model.h"

namespace shipshape {

/// Where a clip was filed, and how sure that is.
struct ClipAssignment {
    std::string state;  ///< Empty when it is in no pool.
    std::string doubt;  ///< Why it is in no pool, or what else it might be. Empty when there is no doubt.
};

/// One for each clip of the model.
std::vector<ClipAssignment> assign_clip_states(const Model& model, const Conventions& conventions);

/// Whether a state's clips repeat at a rate that goes with the unit's speed.
inline bool is_gait(std::string_view state) {
    return state == "walk" || state == "run";
}

/// Whether a clip goes in the mesh-less file that all LODs share: a skinned model's does, unless it drives morphs
/// or other things that only the LODs have.
bool is_shared_clip(const Model& model, const Clip& clip);

}  // namespace shipshape
