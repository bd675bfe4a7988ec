#pragma once

#include "formats/rig_setting.h"
#include "import/downloads.h"

namespace shipshape {

/// Lies beside a character and its clips while only one of the two may have been replaced.
constexpr const char* unfinished_merge_name = ".shipshape-unfinished-merge";

/// The character with its clips, bound, named and placed. `downloads` are as `read_downloads` gives them.
Model merge_unit(std::vector<Download> downloads, const MergeOptions& options, const RigHints& hints,
                 MergeReport& report);

}  // namespace shipshape
