#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shipshape {

/// A target of KHR_animation_pointer that is on a node: `/nodes/3/weights/0` has the property `weights/0`.
struct NodePointer {
    int node = -1;  ///< Not checked against any model.
    std::string property;
};

/// Empty for a pointer to anything else.
std::optional<NodePointer> parse_node_pointer(std::string_view pointer);

std::string to_text(const NodePointer& pointer);

}  // namespace shipshape
