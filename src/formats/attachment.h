#pragma once

#include <map>
#include <string>

#include "base/algebra.h"
#include "base/field.h"

namespace shipshape {

/// Another model, in a socket. The offset and the turn are along the holder's axes at rest.
struct Attachment {
    std::string model;  ///< From the source folder.
    Vec3 offset_m = Vec3::Zero();
    Vec3 turn_deg = Vec3::Zero();
    double scale = 1;
};

/// By socket.
using Attachments = std::map<std::string, Attachment>;

/// Sets the sockets that `field` names, and empties those for which it says `false`.
void apply_attachments(const Field& field, Attachments& attachments);

}  // namespace shipshape
