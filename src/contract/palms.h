#pragma once

#include <span>

#include "contract/sockets.h"

namespace shipshape {

/// Where a hand holds things, in the model at rest, with the axes of a `Grip`.
struct Palm {
    std::string socket;  ///< `hand_r` or `hand_l`.
    int node = -1;
    Vec3 origin = Vec3::Zero();
    Quat rotation = Quat::Identity();
};

/// One for each hand that has a node.
std::vector<Palm> find_palms(const Model& model, std::span<const Socket> sockets);

}  // namespace shipshape
