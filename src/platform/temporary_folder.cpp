#include "platform/temporary_folder.h"

#include <fmt/format.h>

namespace shipshape {

TemporaryFolder::TemporaryFolder(const Path& parent, const std::string& stem) {
    do {
        path_ = parent / fmt::format("{}-{:08x}", stem, random_bits());
    } while (!std::filesystem::create_directory(path_));
    // Some file systems have no permissions.
    std::error_code ignored;
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, ignored);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace shipshape
