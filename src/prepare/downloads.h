#pragma once

#include "formats/settings.h"
#include "prepare/library.h"

namespace shipshape {

/// The outermost folder above `file` that the settings ask to be merged; empty when there is none.
Path merged_folder_of(const Path& relative, const SettingsFile& settings);

/// The folders and files that the settings give some of `sources` as more clips. What is in them is no asset.
std::vector<Path> find_clip_libraries(const std::vector<Source>& sources, const SettingsFile& settings);

bool is_under_any(const Path& relative, const std::vector<Path>& folders);

/// Adds the sources that are not glTF, where the tree has no glTF or their settings take them in. It names the others.
void add_other_formats(std::vector<Source> others, bool has_gltf, const SettingsFile& settings, const Path& root,
                       Library& library);

/// The folders whose files look like one character and its clips, and of which the settings say nothing.
std::vector<Path> likely_units(const std::vector<Source>& sources, const SettingsFile& settings);

/// Names the setting for each of those.
Problems suggest_merging(const std::vector<Source>& sources, const SettingsFile& settings, const Path& root);

}  // namespace shipshape
