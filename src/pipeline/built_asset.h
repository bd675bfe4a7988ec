#pragma once

#include "base/error.h"
#include "formats/manifest.h"
#include "shipshape/build.h"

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

}  // namespace shipshape
