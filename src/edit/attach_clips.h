#pragma once

#include "base/error.h"
#include "model/model.h"

namespace shipshape {

/// Where a character and its file of clips disagree.
struct RigDifferences {
    Problems faults;    ///< A bone of the character is missing or has another parent, so a clip cannot play right.
    Problems warnings;  ///< The file has more bones, or another rest pose.
};

/// Adds the clips of a mesh-less file to the character that it belongs to, pairing their nodes by name. Throws when a
/// clip would move nothing.
RigDifferences attach_clips(Model& character, Model animations);

}  // namespace shipshape
