#pragma once

#include <vector>

#include "contract/parts.h"
#include "image/image.h"

namespace shipshape {

struct PicturedPart {
    Part part;
    double amount = 0;  ///< How far it is moved in the lower row, as `move_joint` takes it.
};

/// The model in grey and each part in its `diagram_color` with its axis, from the front, the back and above: at rest in
/// the upper row, and moved in the lower.
Pixels draw_parts(const Model& model, const std::vector<PicturedPart>& parts);

}  // namespace shipshape
