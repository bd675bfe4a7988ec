#include <csignal>
#include <thread>

#include <pthread.h>
#include <unistd.h>

#include "platform/system.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace shipshape {

System host_system() {
#ifdef __APPLE__
    return System::macos;
#else
    return System::other;
#endif
}

std::uint64_t physical_memory_bytes() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

int core_count() {
#ifdef __linux__
    // A container or a batch job may have only some of them.
    if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return static_cast<int>(std::thread::hardware_concurrency());
}

// On macOS, a `std::thread` has a sixteenth of this stack.
std::shared_ptr<void> start_thread(std::function<void()> work) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8U << 20U);
    const auto kept = std::make_shared<std::function<void()>>(std::move(work));
    const auto run = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, run, kept.get());
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::bad_alloc();
    return {nullptr, [thread, kept](void*) { pthread_join(thread, nullptr); }};
}

void release_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void configure_process() {
#ifdef __GLIBC__
    // By default each large buffer goes back to the system, and the next one faults every page in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
    // A quota on file size should be an error that names the file, as a full disk is.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

}  // namespace shipshape
