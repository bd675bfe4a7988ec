#pragma once

#include <vector>

#include "base/json.h"
#include "contract/clip_states.h"
#include "contract/parts.h"
#include "contract/sockets.h"

namespace shipshape {

/// The contract of a model: what a game reads from it.
struct Unit {
    Box bounds;
    double size_m = 1;  ///< The length that errors are shares of.
    std::vector<Part> parts;
    std::vector<Socket> sockets;
    std::vector<ClipFiling> clips;
};

Unit find_unit(const Model& model, const Conventions& conventions);

/// Where the shipped clips are.
enum class ClipPlace : std::uint8_t { in_rungs, shared_when_possible };

/// The unit as `schemas/unit.schema.json` describes it.
OrderedJson to_sidecar(const Model& model, const Unit& unit, ClipPlace place);

}  // namespace shipshape
