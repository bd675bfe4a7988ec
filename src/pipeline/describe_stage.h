#pragma once

#include "pipeline/built_asset.h"
#include "pipeline/encode_stage.h"
#include "pipeline/recipe.h"
#include "prepare/master.h"

namespace shipshape {

/// What the manifest and the report say of an asset before any file is made, with the warnings about its source.
AssetRecord describe_source(const Source& source, const SourceFiles& files, const Master& master, const Recipe& recipe);

/// Of the LODs that miss their bounds.
Problems describe_misses(std::span<const EncodedLod> lods, const Recipe& recipe);

/// Names the flag, for a model that would gain by it and whose settings say nothing of it.
Problems suggest_rebaking(const Normalized& input, std::span<const EncodedLod> lods, const Recipe& recipe);

}  // namespace shipshape
