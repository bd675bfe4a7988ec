#include <cstdlib>

#include "platform/system.h"

namespace shipshape {

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Path environment_path(const char* name) {
    return environment_variable(name);
}

Path temporary_root() {
    return std::filesystem::temp_directory_path();
}

}  // namespace shipshape
