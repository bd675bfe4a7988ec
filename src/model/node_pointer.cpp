#include "model/node_pointer.h"

#include <charconv>

namespace shipshape {

constexpr std::string_view nodes_prefix = "/nodes/";

std::optional<NodePointer> parse_node_pointer(std::string_view pointer) {
    if (!pointer.starts_with(nodes_prefix)) return std::nullopt;
    int node = -1;
    const char* end = pointer.data() + pointer.size();
    const char* slash = std::from_chars(pointer.data() + nodes_prefix.size(), end, node).ptr;
    if (node < 0 || slash == end || *slash != '/') return std::nullopt;
    return NodePointer{node, {slash + 1, end}};
}

std::string to_text(const NodePointer& pointer) {
    return std::string(nodes_prefix) + std::to_string(pointer.node) + "/" + pointer.property;
}

}  // namespace shipshape
