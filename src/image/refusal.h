#pragma once

#include <cstdint>
#include <string_view>

#include "image/image.h"

// The errors that every codec shares.
namespace shipshape {

[[noreturn]] void refuse_truncated_image(std::string_view detail);
[[noreturn]] void refuse_damaged_image(std::string_view detail);
[[noreturn]] void refuse_unsupported_image(std::string_view detail);

/// An encoder refused pixels that it should have taken. This is never the input's fault.
[[noreturn]] void encoder_failed(std::string_view codec, std::string_view detail);

/// The header of an image that a GPU holds uncompressed. Refuses a size that is past the limits, or that `file`
/// is too short to be believed about.
ImageHeader checked_header(ByteView file, std::uint64_t width, std::uint64_t height);

}  // namespace shipshape
