#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "platform/files.h"

namespace shipshape {

enum class System : std::uint8_t { windows, macos, other };

/// The one that this is running on, which for WebAssembly is not known until then.
System host_system();

/// Empty when it is not set.
std::string environment_variable(const char* name);

/// The same, for one that names a file or a folder.
Path environment_path(const char* name);

/// Where this user's programs keep their caches. Empty for a user with no home.
Path user_cache_folder();

Path temporary_root();

/// The file of certificate authorities that the user or the system names. Empty when there is none.
Path trusted_certificates();

/// The machine's, or as much of it as this program can address.
std::uint64_t physical_memory_bytes();

/// Those that this process may run on.
int core_count();

/// Runs `work` on a new thread, with as deep a stack as the first. Letting go of the result waits for it.
std::shared_ptr<void> start_thread(std::function<void()> work);

/// Unpredictable, and so never for anything that reaches a built file.
std::uint32_t random_bits();

/// Gives freed memory back to the system, where the allocator would keep it for the thread that had it.
void release_free_memory();

/// Sets what a program, but not a library, may set for its whole process.
void configure_process();

}  // namespace shipshape
