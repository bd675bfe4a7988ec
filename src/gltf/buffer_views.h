#pragma once

#include <optional>
#include <vector>

#include "base/field.h"
#include "gltf/budget.h"
#include "gltf/file.h"

namespace shipshape {

struct BufferView {
    Blob bytes;
    std::size_t stride = 0;  ///< 0 when its elements are packed.
};

/// The buffer views of a file, each checked and decompressed when it is first asked for.
class BufferViews {
public:
    BufferViews(const GltfFile& file, const Field& document);

    /// The view whose index is in `reference`.
    const BufferView& get(const Field& reference);

    [[nodiscard]] const GltfFile& file() const { return file_; }
    DecodeBudget& budget() { return budget_; }

private:
    Blob range_of(const Field& owner);
    Blob decompress(const Field& compressed);

    const GltfFile& file_;
    Field buffer_list_;
    Field view_list_;
    std::vector<std::optional<Blob>> buffers_;
    std::vector<std::optional<BufferView>> views_;
    DecodeBudget budget_;
};

}  // namespace shipshape
