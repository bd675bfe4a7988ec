#pragma once

#include <map>
#include <string>

#include "build/recipe.h"
#include "contract/manifest.h"
#include "prepare/master.h"

namespace shipshape {

/// What is known of a built asset, apart from its files' bytes.
struct AssetRecord {
    ManifestAsset listing;
    AssetReport report;
    Problems warnings;  ///< They name no file, since the source may be elsewhere when they are shown.
};

struct BuiltAsset {
    AssetRecord record;
    std::map<std::string, Blob> files;  ///< By their paths from the manifest.
};

/// The whole pipeline for one asset. Its rungs have passed the gate's rules of structure.
BuiltAsset build_ladder(const Source& source, const SourceFiles& files, const Recipe& recipe, Workshop& workshop);

}  // namespace shipshape
