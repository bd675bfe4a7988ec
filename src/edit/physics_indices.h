#pragma once

#include <functional>
#include <string_view>

#include "model/model.h"

namespace shipshape {

/// Visits each index under `key` (`mesh` or `node`) that the physics extensions hold, and stores what `visit` leaves in
/// it. Those that are not below `count` are passed over.
void for_each_physics_index(Model& model, std::string_view key, std::size_t count,
                            const std::function<void(int& index)>& visit);

}  // namespace shipshape
