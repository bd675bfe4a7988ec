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

/// A little later in the same clip, or earlier near its end: a pose that `choose_test_poses` did not choose.
TestPose shifted(const Model& model, TestPose test);

/// How many times larger than at rest a pose makes the whole model; 1 unless that is much more.
double whole_model_scale(const Model& model, const WorldPose& rest, const WorldPose& posed);

/// The same pose, that many times smaller.
WorldPose shrunk(WorldPose posed, double scale);

/// At the model's own size, even in a clip that enlarges all of it. Errors are shares of that size.
WorldPose resolve(const Model& model, const TestPose& test);

Pose to_pose(const Model& model, const TestPose& test);

/// `at rest`, `in Walk at 0.40 s`, `with morph target 2`.
std::string describe(const Model& model, const TestPose& test);

}  // namespace shipshape
