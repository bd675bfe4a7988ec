#pragma once

#include <vector>

#include "base/json.h"
#include "contract/clip_states.h"
#include "contract/grip.h"
#include "contract/palms.h"
#include "contract/parts.h"
#include "contract/sockets.h"

namespace shipshape {

/// The contract of a model: what a game reads from it.
struct Unit {
    Box bounds;
    double size_m = 1;  ///< The length that errors are shares of.
    std::vector<Part> parts;
    std::vector<Socket> sockets;
    std::vector<ClipAssignment> clips;
    std::vector<std::optional<double>> speeds_m_s;  ///< For each clip that is a walk or a run, where that can be told.
    std::vector<std::optional<double>> blows_s;     ///< Likewise for each attack: when its blow lands.
    std::vector<Palm> palms;
    std::optional<Grip> grip;
    OrderedJson package;  ///< For the sidecar: what a designer has added. Null for a plain model.
};

Unit find_unit(const Model& model, const Conventions& conventions);

}  // namespace shipshape
