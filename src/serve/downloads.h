#pragma once

#include <vector>

#include "prepare/library.h"

namespace shipshape {

struct DroppedFile {
    Path path;  ///< Relative, with the folders that were dropped.
    ByteView bytes;
};

struct Landing {
    std::vector<std::string> ids;
    Problems errors;  ///< Of what did not land, or landed in a folder with sound models.
    Problems warnings;
};

/// Adds downloads to a folder of sources, under names that nothing has, with the settings that they need and with
/// rebaking on. Each folder with a model in it is one download, and so are the loose files together.
Landing land_downloads(const std::vector<DroppedFile>& files, const Path& sources, const Library& library);

}  // namespace shipshape
