#include "platform/host_node.h"

#include <memory>

#include <semaphore.h>

namespace shipshape {

/// In `npm/bindings.js`. It returns at once. Later it sets `answer` to text from `malloc`, and posts `answered`.
extern "C" void shipshape_host(const char* name, const char* arguments, const void* bytes, std::size_t size,
                               char** answer, sem_t* answered);

nlohmann::json call_host(const char* name, const nlohmann::json& arguments, std::span<const std::uint8_t> bytes) {
    const std::string text = arguments.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    char* answer = nullptr;
    sem_t answered;
    sem_init(&answered, 0, 0);
    shipshape_host(name, text.c_str(), bytes.data(), bytes.size(), &answer, &answered);
    sem_wait(&answered);
    const std::unique_ptr<char, void (*)(void*)> owned(answer, std::free);
    return nlohmann::json::parse(answer);
}

}  // namespace shipshape
