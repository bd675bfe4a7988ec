#include <thread>

#include "platform/api_windows.h"
#include "platform/system.h"

namespace shipshape {

System host_system() {
    return System::windows;
}

std::uint64_t physical_memory_bytes() {
    MEMORYSTATUSEX memory{.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

int core_count() {
    return static_cast<int>(std::thread::hardware_concurrency());
}

// The linker has set the depth of every stack.
std::shared_ptr<void> start_thread(std::function<void()> work) {
    const auto thread = std::make_shared<std::thread>(std::move(work));
    return {nullptr, [thread](void*) { thread->join(); }};
}

void release_free_memory() {}

void configure_process() {
    // An empty drive, or a child that crashes, would otherwise wait for a click in a dialog.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

}  // namespace shipshape
