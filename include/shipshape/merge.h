#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/placement.h"
#include "shipshape/problem.h"
#include "shipshape/rig.h"

namespace shipshape {

struct MergeOptions {
    std::filesystem::path source;     ///< A folder or a ZIP of models, or one file with many clips.
    std::filesystem::path output;     ///< The folder for `character.glb` and `animations.glb`.
    std::filesystem::path character;  ///< By default, the file that looks most like one.

    bool caster = false;     ///< Assign spell animations to `special_1` to `special_3`.
    bool worker = false;     ///< Keep harvest, dig and mining clips, as `gather`.
    bool fun_idles = false;  ///< Keep dance, taunt, cheer, wave and spare jump clips, as `idle`.
    bool keep_all = false;

    /// A state, or `none`, for a clip's name or its file's.
    std::map<std::string, std::string> states;

    bool in_place = false;       ///< Remove travel over the ground from walks, runs and hops.
    bool allow_unbound = false;  ///< Bones that cannot be bound are a warning, not an error.
    bool overwrite = false;      ///< Replace files in `output` that `merge` did not write.
    Placement placement;

    std::vector<std::filesystem::path> more_sources;  ///< Libraries of clips. The character is never among them.
    std::vector<std::string> in_place_clips;          ///< Others to remove travel from: clips, files or states.
    std::map<std::string, std::string> bones;         ///< For a bone's name, its usual one: `LeftForeArm`.
    int threads = 0;                                  ///< 0 for every core.

    /// Called as each file is read, from any thread but never twice at once.
    std::function<void(std::size_t done, std::size_t total)> on_progress;

    JointMarks marks;  ///< For a character that has no skeleton, and so is rigged.
};

struct MergedClip {
    std::string file;
    std::string source_name;
    std::string name;    ///< As written. Empty when it was left out,
    std::string reason;  ///< and then this says why.
    std::string state;   ///< Empty for one that is kept in no pool.
    bool retargeted = false;
    std::optional<double> speed;  ///< Of a walk or a run, in metres a second.
};

struct MergeReport {
    std::string character;
    std::vector<MergedClip> clips;
    std::vector<Problem> warnings;
};

/// Makes one rigged unit of a character and its clip files. Throws `Error`, and then writes nothing.
MergeReport merge(const MergeOptions& options);

/// As `shipshape merge --json` prints it.
std::string to_json(const MergeReport& report);

}  // namespace shipshape
