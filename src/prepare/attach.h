#pragma once

#include "prepare/master.h"

namespace shipshape {

/// Puts `held`, as it stands at rest, in a socket of `holder`. A hand takes it by its grip, and gains a socket at its
/// tip.
void attach(Master& holder, const std::string& socket, const Attachment& attachment, const Master& held);

}  // namespace shipshape
