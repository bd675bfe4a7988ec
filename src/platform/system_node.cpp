#include <thread>

#include "platform/host_node.h"
#include "platform/system.h"

namespace shipshape {
namespace {

const nlohmann::json& machine() {
    static const nlohmann::json facts = call_host("machine");
    return facts;
}

}  // namespace

System host_system() {
    static const std::string name = machine().at("platform");
    return name == "win32" ? System::windows : name == "darwin" ? System::macos : System::other;
}

std::string environment_variable(const char* name) {
    return call_host("variable", {{"name", name}, {"isPath", false}});
}

Path environment_path(const char* name) {
    return call_host("variable", {{"name", name}, {"isPath", true}}).get<std::string>();
}

Path temporary_root() {
    return machine().at("temporary").get<std::string>();
}

std::uint64_t physical_memory_bytes() {
    return std::min<std::uint64_t>(machine().at("memory").get<std::uint64_t>(), UINT32_MAX);
}

int core_count() {
    return machine().at("cores");
}

// The linker has set the depth of every stack.
std::shared_ptr<void> start_thread(std::function<void()> work) {
    const auto thread = std::make_shared<std::thread>(std::move(work));
    return {nullptr, [thread](void*) { thread->join(); }};
}

void release_free_memory() {}

void configure_process() {}

}  // namespace shipshape
