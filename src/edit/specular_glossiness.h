#pragma once

#include "model/model.h"

namespace shipshape {

/// Rewrites each such material as a metallic-roughness one, since engines no longer draw the extension. Returns their
/// names.
std::vector<std::string> convert_specular_glossiness(Model& model);

}  // namespace shipshape
