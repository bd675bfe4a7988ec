#pragma once

#include "base/field.h"
#include "model/material.h"

namespace shipshape {

/// `textures` is how many the model has.
Material read_material(const Field& field, std::size_t textures);

/// What has not changed since it was read is written as the file spelled it.
Json write_material(const Material& material);

}  // namespace shipshape
