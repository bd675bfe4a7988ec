#pragma once

#include <span>

#include "contract/sockets.h"
#include "model/pose.h"

namespace shipshape {

/// Of the poses of an attack, in order, the first in which the weapon, or else the hand, is at its furthest forward.
/// Where those hardly move, it goes by the node that moves forward most.
std::size_t pose_of_blow(std::span<const WorldPose> poses, const std::vector<Socket>& sockets);

/// The same, in seconds into a clip. Empty when nothing in it moves forward.
std::optional<double> time_of_blow(const Model& model, const Clip& clip, const std::vector<Socket>& sockets);

}  // namespace shipshape
