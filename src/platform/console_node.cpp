#include "platform/console.h"
#include "platform/host_node.h"

namespace shipshape {

bool is_terminal(Standard stream) {
    return call_host("isTerminal", {{"stream", stream}});
}

bool write_to(Standard stream, std::string_view text) {
    return call_host("write", {{"stream", stream}, {"text", text}});
}

std::string read_line() {
    return call_host("readLine");
}

std::function<void(std::size_t, std::size_t)> parent_progress() {
    if (call_host("hasParent") == false) return {};
    return [](std::size_t done, std::size_t total) { call_host("progress", {{"done", done}, {"total", total}}); };
}

std::FILE* open_null_stream() {
    return fopencookie(nullptr, "w", {});
}

}  // namespace shipshape
