#pragma once

#include "base/error.h"
#include "base/files.h"
#include "model/model.h"

namespace shipshape {

/// One model file of any format but ZIP.
struct Download {
    Path path;
    Model model;  ///< Fixed.
    Problems warnings;
    std::string hash;  ///< Of it and of the files that it names.
    std::uint64_t bytes = 0;
    std::vector<Path> resource_paths;
};

/// It may name files under `root`. With `owns_folder`, the pictures near it can only be its own, so an FBX or an OBJ
/// that names none takes them.
Download read_download(const Path& path, const Path& root, bool owns_folder);

}  // namespace shipshape
