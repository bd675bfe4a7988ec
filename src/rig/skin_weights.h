#pragma once

#include "rig/skeleton.h"

namespace shipshape {

/// The heaviest first.
struct Influences {
    std::array<std::uint8_t, 4> joints{};
    std::array<float, 4> weights{};
};

/// For each point of the surface that `volume` was made from. Points at one place get the same.
std::vector<Influences> find_skin_weights(const Surface& surface, const Volume& volume, const Skeleton& skeleton);

}  // namespace shipshape
