#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/field.h"
#include "gltf/buffer_views.h"
#include "gltf/vocabulary.h"
#include "model/mesh.h"

namespace shipshape {

/// What an accessor declares.
struct AccessorShape {
    Component component = Component::float32;
    bool normalized = false;
    std::size_t width = 1;
    std::size_t count = 0;
};

/// Typed access to a file's numbers, hiding strides, component types and sparse storage. Each function takes the
/// field that holds an accessor's index.
class Accessors {
public:
    /// Without `views`, only what the JSON declares can be asked for.
    Accessors(const Field& document, BufferViews* views);

    [[nodiscard]] bool has_data() const { return views_ != nullptr; }
    BufferViews& views() { return *views_; }

    [[nodiscard]] Field declaration(const Field& reference) const;
    AccessorShape shape(const Field& reference);

    /// The elements at `picks`, which rise and are in range; all of them when it is empty.
    Stream stream(const Field& reference, std::span<const std::uint32_t> picks = {});
    std::vector<std::uint32_t> indices(const Field& reference);

private:
    struct Layout {
        AccessorShape shape;
        bool located = false;
        ByteView bytes;  ///< Empty when the accessor has no view, and so is all zeros.
        std::size_t stride = 0;
        std::vector<std::uint32_t> sparse_indices;
        ByteView sparse_values;
    };

    Layout& declared(const Field& reference);
    const Layout& located(const Field& reference);
    ByteView bytes_of_elements(const Field& owner, std::size_t count, std::size_t size, std::size_t& stride);

    template <class Number>
    std::vector<Number> decode(const Layout& layout, std::span<const std::uint32_t> picks);

    Field list_;
    BufferViews* views_;
    std::vector<std::optional<Layout>> layouts_;
};

}  // namespace shipshape
