#pragma once

#include <string>

#include "base/json.h"
#include "gltf/write.h"

namespace shipshape::test {

/// A glTF file taken apart, so that a test can put in it what our writer never would.
struct Document {
    Json json;
    Bytes binary;

    [[nodiscard]] std::string glb() const;

    /// JSON text, with `binary` in a data URI.
    [[nodiscard]] std::string gltf() const;

    /// Appends `bytes` as a new buffer view, and returns its index.
    std::size_t add_view(ByteView bytes);

    /// Where in `binary` the first element of an accessor is.
    [[nodiscard]] std::size_t offset_of(const Json& accessor_index) const;
};

Document document_of(const Model& model, Compression compression = Compression::none);

/// One ball, as a Draco-compressed primitive.
Document draco_ball(bool edgebreaker);

/// `model`, with `image` as the base colour of its first mesh.
Model painted(Model model, Bytes image);

/// Sixteen texels square.
Bytes small_png();

}  // namespace shipshape::test
