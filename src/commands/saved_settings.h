#pragma once

#include <string>

#include "formats/cut.h"
#include "prepare/library.h"

namespace shipshape {

/// The folder whose `shipshape.json` speaks for a model: the nearest above it that has one, or else its own.
Path settings_folder(const Path& model);

/// The text of the settings at `path`, which need not exist, with `settings` added for one asset. Objects are merged to
/// `depth` levels under its keys, and an empty one is written as `true`. All else keeps its order. Throws when that
/// would lose a comment.
std::string with_asset_settings(const Path& path, const std::string& id, const OrderedJson& settings, int depth);

std::string with_saved_cuts(const Path& path, const std::string& id, const std::vector<Cut>& cuts);

}  // namespace shipshape
