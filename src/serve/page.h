#pragma once

#include <span>
#include <string_view>

namespace shipshape {

struct PageFile {
    std::string_view path;
    std::span<const unsigned char> bytes;
};

/// The bundle of `viewer`, which the build puts inside the library.
std::span<const PageFile> page_files();

}  // namespace shipshape
