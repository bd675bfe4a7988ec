#pragma once

#include "base/error.h"
#include "gltf/file.h"
#include "model/model.h"

namespace shipshape {

/// A model, and what its file says of it.
struct LoadedModel {
    Model model;
    std::size_t triangles = 0;         ///< Over all nodes and instances.
    std::uint64_t geometry_bytes = 0;  ///< Vertices and indices, as a GPU would hold them.
    Problems warnings;                 ///< What could not be kept.
};

/// Decodes all but the images. The model passes `check`.
LoadedModel read_model(const GltfFile& file);

/// What the JSON alone says. Primitives have no vertices, images no bytes, inverse bind matrices are identities, and
/// each track has only its first and last times.
LoadedModel read_outline(ByteView json);

}  // namespace shipshape
