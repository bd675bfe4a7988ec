#include "platform/host_node.h"
#include <atomic>
#include <memory>

namespace shipshape {

/// In `npm/bindings.js`. It returns at once, and later sets `answer` to text from `malloc`.
extern "C" void shipshape_host(const char* name, const char* arguments, const void* bytes, std::size_t size, void* answer);

nlohmann::json call_host(const char* name, const nlohmann::json& arguments, std::span<const std::uint8_t> bytes) {
    const std::string text = arguments.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    std::atomic<char*> answer = nullptr;
    shipshape_host(name, text.c_str(), bytes.data(), bytes.size(), &answer);
    while (answer == nullptr) __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&answer), 0, -1);
    const std::unique_ptr<char, void (*)(void*)> owned(answer, std::free);
    return nlohmann::json::parse(owned.get());
}

}  // namespace shipshape
