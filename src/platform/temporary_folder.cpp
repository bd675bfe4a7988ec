#include "platform/temporary_folder.h"

#include <cerrno>
#include <cstdlib>

namespace shipshape {

TemporaryFolder::TemporaryFolder(const Path& parent, const std::string& stem) {
    std::string name = (parent / (stem + "-XXXXXX")).string();
    if (mkdtemp(name.data()) == nullptr)
        throw std::filesystem::filesystem_error("", name, {errno, std::generic_category()});
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace shipshape
