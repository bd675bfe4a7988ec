#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "formats/manifest.h"
#include "formats/sprite.h"

namespace shipshape {

struct SpriteImages {
    std::vector<Blob> sheets;
    Blob portrait;  ///< Empty for one that was drawn.
    Blob icon;
};

/// A sprite with its images, encoded, before its files have names.
struct SpriteSet {
    Sprite sprite;
    SpriteImages colors;
    SpriteImages team_masks;
    Problems warnings;
};

/// Reads the images that `sprite.sheets` names from beside `file`, and refuses one that lies outside `root`, is
/// damaged, or does not hold its cells.
SpriteSet with_sheets(Sprite sprite, const Path& file, const Path& root);

enum class Naming : std::uint8_t { plain, hashed };

/// Adds its files to `files`, under paths that begin with `id`, and lists them.
ManifestSprite name_files(SpriteSet& set, const std::string& id, Naming naming, std::map<std::string, Blob>& files);

}  // namespace shipshape
