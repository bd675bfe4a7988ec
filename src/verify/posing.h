#pragma once

#include "model/test_poses.h"
#include "verify/pairing.h"

namespace shipshape {

struct Poses {
    Pose master;
    Pose copy;
};

struct WorldPoses {
    WorldPose master;
    WorldPose copy;
};

Poses rest_poses(const Pairing& pairing);

/// Gives the copy's nodes whatever their twins have been set to.
Poses pose_alike(const Pairing& pairing, const Poses& rest, const TestPose& test);

/// At the master's own size, even in a clip that enlarges all of it.
WorldPoses resolve(const Pairing& pairing, const Poses& poses);

}  // namespace shipshape
