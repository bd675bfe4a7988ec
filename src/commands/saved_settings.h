#pragma once

#include <string>

#include "formats/cut.h"
#include "prepare/library.h"

namespace shipshape {

/// The folder whose `shipshape.json` speaks for a model: the nearest above it that has one, or else its own.
Path settings_folder(const Path& model);

/// The settings at `path`, which need not exist. Throws when writing them back would lose a comment, and then asks for
/// `entries`, which are by asset, to be added by hand.
OrderedJson open_settings_to_change(const Path& path, const OrderedJson& entries);

/// Their text with `entries` added. Objects are merged to `depth` levels under an asset's keys, and an empty one is
/// written as `true`. All else keeps its order.
std::string with_settings(const Path& path, const OrderedJson& entries, int depth);

std::string with_saved_cuts(const Path& path, const std::string& id, const std::vector<Cut>& cuts);

}  // namespace shipshape
