#pragma once

#include "base/error.h"
#include "formats/material_edit.h"
#include "model/model.h"

namespace shipshape {

/// `maps` has the bytes of each file that the edits name. Returns a warning for a name that no material has.
Problems edit_materials(Model& model, const std::vector<MaterialEdit>& edits, const std::map<std::string, Blob>& maps);

/// Warns of what generators get wrong, and names the setting that fixes it.
Problems judge_materials(const Model& model);

}  // namespace shipshape
