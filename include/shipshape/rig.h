#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/placement.h"
#include "shipshape/problem.h"

namespace shipshape {

/// For a joint's name, such as `LeftForeArm` or `LeftElbow`, its place in the source's coordinates.
using JointMarks = std::map<std::string, std::array<double, 3>>;

struct RigOptions {
    std::filesystem::path source;
    std::filesystem::path output;   ///< A `.glb`, or empty.
    std::filesystem::path preview;  ///< A `.png`, or empty.
    std::filesystem::path library;  ///< The folder of `shipshape.json`; by default the nearest above that has one.

    JointMarks marks;             ///< Added to those that are saved.
    std::optional<Up> up;         ///< By default as the settings say.
    std::optional<Facing> faces;  ///< The same; if they do not say, as its feet point.
    bool clips = false;           ///< Add placeholders: idle, walk, run, attack and death.
    bool save = false;            ///< Record all that in `shipshape.json`, for `build` to repeat.
    bool overwrite = false;       ///< Allow `output` to be the source.
    int threads = 0;              ///< 0 for every core.
};

struct RiggedJoint {
    std::string name;  ///< Without the prefix `mixamorig:` that its node has.
    std::array<double, 3> position{};
    double confidence = 0;  ///< From 0 to 1, which is for a marked one. Under 0.5 there is a warning.
};

struct RigReport {
    std::vector<RiggedJoint> joints;
    std::vector<std::string> clips;
    std::vector<Problem> warnings;
    std::filesystem::path saved_in;
};

/// Gives a figure in a T or an A pose a skeleton and skin weights. Throws `Error`, and then writes nothing.
RigReport rig(const RigOptions& options);

/// As `shipshape rig --json` prints it.
std::string to_json(const RigReport& report);

}  // namespace shipshape
