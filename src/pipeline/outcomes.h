#pragma once

#include <map>
#include <optional>
#include <vector>

#include "pipeline/built_asset.h"
#include "pipeline/recipe.h"
#include "prepare/library.h"

namespace shipshape {

/// What became of one source. One that is another shard's has nothing.
struct Outcome {
    std::optional<AssetRecord> record;
    std::optional<Problem> error;
    Problems differences;
};

/// Builds or recalls each asset, and delivers its files.
std::vector<Outcome> build_assets(const std::vector<Source>& sources, const BuildOptions& options,
                                  BuildContext& context);

/// Writes the files that are not in the output folder yet; or, for a check, only notes them.
void deliver(const std::map<std::string, Blob>& files, const BuildOptions& options, Problems& differences);

/// What a check says of a file.
Problem difference(const Path& path);

}  // namespace shipshape
