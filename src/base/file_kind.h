#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace shipshape {

/// What some bytes are, judged by how they begin. Names and declared MIME types are often wrong.
enum class FileKind : std::uint8_t { unknown, empty, glb, png, jpeg, webp, avif, ktx2, lfs_pointer, html, zip, fbx };

FileKind file_kind(ByteView bytes);

/// Empty for anything but the five kinds of image.
std::string_view image_mime_type(FileKind kind);

/// Throws when `bytes` are what a failed checkout or download leaves in place of a file: nothing, a Git LFS pointer
/// or a web page. `subject` begins the message: "the file", "image wood.png".
void refuse_placeholder(ByteView bytes, std::string_view subject);

}  // namespace shipshape
