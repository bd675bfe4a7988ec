#pragma once

#include "pipeline/built_asset.h"
#include "pipeline/recipe.h"
#include "prepare/master.h"

namespace shipshape {

/// Builds one asset. Its LODs have passed the structure checks of `verify`.
BuiltAsset run_stages(const Source& source, const SourceFiles& files, const Recipe& recipe, BuildContext& context);

}  // namespace shipshape
