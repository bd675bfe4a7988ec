#pragma once

#include <optional>
#include <string>

#include "pipeline/built_asset.h"
#include "pipeline/recipe.h"
#include "prepare/library.h"

/// A note in the cache that an asset's sources, as the file system describes them, gave the files now in the output
/// folder. While neither has been touched, a build reads none of them.
namespace shipshape {

/// Empty when the asset cannot have such a note. Take it before the sources are read.
std::string memo_key(const Source& source, const Recipe& recipe, const Path& output);

std::optional<AssetRecord> recall_memo(Cache& cache, const std::string& key, const Path& output);
void leave_memo(Cache& cache, const std::string& key, const AssetRecord& record, const Path& output);

}  // namespace shipshape
