#pragma once

#include "pipeline/built_asset.h"
#include "pipeline/recipe.h"
#include "prepare/library.h"

namespace shipshape {

/// All but its sources' bytes that a built asset depends on.
Hasher recipe_key(const Source& source, const Recipe& recipe);

Bytes to_bytes(const AssetRecord& record);

/// It is marked as cached.
AssetRecord record_from_bytes(ByteView bytes);

void store_asset(Cache& cache, const std::string& key, const BuiltAsset& built);

/// The asset as it was built before, with those of its files that `output` does not already hold. Empty unless all
/// of it is still there.
std::optional<BuiltAsset> recall_asset(Cache& cache, const std::string& key, const Path& output);

}  // namespace shipshape
