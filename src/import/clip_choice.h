#pragma once

#include <string>
#include <vector>

#include "contract/conventions.h"
#include "model/clip.h"
#include "shipshape/merge.h"

namespace shipshape {

/// A clip, and the file that it was found in.
struct FoundClip {
    std::filesystem::path file;
    const Clip* clip = nullptr;
    const Model* model = nullptr;
};

/// For each, its state and written name, or the reason that it is left out.
std::vector<MergedClip> choose_clips(const std::vector<FoundClip>& found, const MergeOptions& options,
                                     const Conventions& conventions);

/// Whether its travel over the ground is to be removed.
bool stays_in_place(const MergedClip& clip, const MergeOptions& options);

}  // namespace shipshape
