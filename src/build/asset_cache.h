#pragma once

#include "build/ladder.h"

namespace shipshape {

/// Of everything that an asset's files depend on.
std::string asset_key(const Source& source, const SourceFiles& files, const Recipe& recipe);

void store_asset(Cache& cache, const std::string& key, const BuiltAsset& built);

/// The asset as it was built before, with those of its files that `output` does not already hold. Empty unless all
/// of it is still there.
std::optional<BuiltAsset> recall_asset(const Cache& cache, const std::string& key, const Path& output);

}  // namespace shipshape
