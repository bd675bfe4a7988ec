#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/hubs.h"
#include "gltf/read.h"
#include "prepare/master.h"
#include "verify/findings.h"

namespace shipshape {

/// One shipped file, read as deeply as it is to be judged.
struct ShippedModel {
    FileVerdict verdict;                ///< Names the file, and may already hold findings.
    std::optional<LoadedModel> loaded;  ///< Empty when it could not be read.
    std::optional<int>
        tier;  ///< Without one, its bound is the best tier's if it has every triangle, else the lightest's.
    std::uint64_t bytes = 0;
    std::optional<AppearanceScore> stated;  ///< By its manifest.
};

/// What was shipped for one asset.
struct BuildOutput {
    std::vector<ShippedModel> lods;
    std::optional<ShippedModel> animations;
    Producer producer = Producer::another;
    bool deep = false;        ///< The readings are whole models, not outlines.
    std::string source_path;  ///< For remedies.

    Path diff_stem;  ///< Pictures of findings go to this path, with the tier and `.png` added; none if it is empty.
    /// Set by `run_checks`. Another optimiser takes a character and its file of clips one at a time, so a LOD of its
    /// making is not asked for those clips.
    bool skipped_clips = false;
};

/// Applies every rule to each file, adding to its verdict.
void run_checks(const Master& master, BuildOutput& output);

/// The verdict on the source itself.
FileVerdict judge_source(const Master& master, const std::string& path, bool deep = false);
FileVerdict judge_source(const Master& master, const std::string& path, const std::vector<std::optional<HubFit>>& fits);

}  // namespace shipshape
