#pragma once

#include <functional>

#include "model/model.h"

namespace shipshape {

/// Runs `work` on an image's bytes, putting the image's name before any error.
void about_image(const Image& image, const std::function<void()>& work);

/// Refuses a truncated or damaged image, without decoding any.
void check_images(const Model& model);

}  // namespace shipshape
