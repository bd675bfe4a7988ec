#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prepare/library.h"

namespace shipshape {

/// Where another pipeline put one file of an asset.
struct PatternFile {
    std::string path;
    std::optional<int> tier;
};

/// Refuses an unknown placeholder, a path that leaves the folder, and one name for several assets.
void check_pattern(const std::string& pattern, std::size_t asset_count);

/// `{id}` is the asset's id, `{name}` its last part, and `{path}` its source's path less the extension. With `{tier}`
/// there is a file for each of `tiers`.
std::vector<PatternFile> expand_pattern(const std::string& pattern, const Source& source,
                                        const std::vector<int>& tiers);

}  // namespace shipshape
