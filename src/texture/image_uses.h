#pragma once

#include <vector>

#include "model/model.h"
#include "texture/encode.h"

namespace shipshape {

/// Leaves the model with one image for each way in which an image is read, and none that nothing reads. A texture
/// that is read in a second way is copied to the end of the list, so no texture changes its index. Returns each
/// image's use.
std::vector<ImageUse> separate_image_uses(Model& model);

}  // namespace shipshape
