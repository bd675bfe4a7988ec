#pragma once

#include <cstdint>
#include <vector>

#include "base/files.h"

namespace shipshape {

/// How large a model is, from as little of its file as can tell.
struct Survey {
    std::uint64_t file_bytes = 0;
    std::uint64_t triangles = 0;  ///< Of each mesh, once.
    std::uint64_t tracks = 0;
    std::vector<Blob> image_starts;  ///< Enough for most headers; empty for an image that has a URI.
};

Survey survey_gltf(const Path& path);

}  // namespace shipshape
