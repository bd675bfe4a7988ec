#pragma once

#include "import/downloads.h"

namespace shipshape {

/// The character with its clips, bound, named and placed. `downloads` are as `read_downloads` gives them.
Model merge_unit(std::vector<Download> downloads, const MergeOptions& options, MergeReport& report);

}  // namespace shipshape
