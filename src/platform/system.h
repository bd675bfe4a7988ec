#pragma once

#include <cstdint>
#include <string>

#include "platform/files.h"

namespace shipshape {

/// Empty when it is not set.
std::string environment_variable(const char* name);

/// Where this user's programs keep their caches. Empty for a user with no home.
Path user_cache_folder();

/// The file of certificate authorities that the user or the system names. Empty when there is none.
Path trusted_certificates();

std::uint64_t physical_memory_bytes();

/// Unpredictable, and so never for anything that reaches a built file.
std::uint32_t random_bits();

/// Sets what a program, but not a library, may set for its whole process.
void configure_process();

}  // namespace shipshape
