#pragma once

#include <string>
#include <vector>

#include "contract/conventions.h"
#include "model/model.h"

namespace shipshape {

struct Socket {
    std::string name;  ///< `muzzle`, `hand_r`.
    int node = -1;     ///< None for a fallback, which is derived from the bounds.
    Vec3 origin_in_model = Vec3::Zero();
};

/// One for each socket of the conventions, in their order, and then those that nodes declare in their extras.
std::vector<Socket> find_sockets(const Model& model, const Conventions& conventions, const Box& bounds);

}  // namespace shipshape
