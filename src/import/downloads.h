#pragma once

#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "model/model.h"
#include "shipshape/merge.h"

namespace shipshape {

/// One file of a character or of its clips.
struct Download {
    Path path;
    Model model;  ///< Fixed.
    Problems warnings;
};

/// The character first, whole; then the other files in order, each with only its nodes, skins and clips.
std::vector<Download> read_downloads(const MergeOptions& options);

}  // namespace shipshape
