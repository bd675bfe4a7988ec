#pragma once

#include "pipeline/built_asset.h"
#include "pipeline/encode_stage.h"
#include "sprite/sprite_set.h"

namespace shipshape {

/// An asset's files, before they have names.
struct AssetFiles {
    Blob sidecar;
    std::vector<EncodedLod> lods;
    std::optional<Blob> animations;
    std::string animations_owner;
    std::optional<SpriteSet> sprite;
};

/// Gives each file a name with its hash in it, and lists it in the record. Equal files share a name.
BuiltAsset name_files(AssetRecord record, AssetFiles files);

}  // namespace shipshape
