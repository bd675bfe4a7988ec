#pragma once

#include <map>

#include "model/model.h"

namespace shipshape {

/// The bytes of each key in the `extras` of anything in the model, summed. Shipshape's own and `targetNames` are left
/// out.
std::map<std::string, std::size_t> weigh_extras(const Model& model);

/// Removes the keys among those that match any of `globs`.
void drop_extras(Model& model, const std::vector<std::string>& globs);

}  // namespace shipshape
