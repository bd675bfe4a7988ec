#pragma once

#include <string>
#include <vector>

#include "model/pose.h"

namespace shipshape {

/// A pose in which to measure a model: rest, a moment of a clip, or one morph target at full weight.
struct TestPose {
    int clip = -1;
    double time_s = 0;
    int morph = -1;
};

/// Rest; then each morph target; then the moments of the clips that differ most from each other, joint by joint.
std::vector<TestPose> choose_test_poses(const Model& model);

Pose to_pose(const Model& model, const TestPose& test);

/// `at rest`, `in Walk at 0.40 s`, `with morph target 2`.
std::string describe(const Model& model, const TestPose& test);

}  // namespace shipshape
