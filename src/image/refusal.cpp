#include "image/refusal.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace shipshape {

void refuse_truncated_image(std::string_view detail) {
    fail(fmt::format("is truncated: {}", detail), "download or export it again");
}

void refuse_damaged_image(std::string_view detail) {
    fail(fmt::format("is damaged: {}", detail), "download or export it again");
}

void refuse_unsupported_image(std::string_view detail) {
    fail(fmt::format("is not a kind of image that glTF allows: {}", detail), "save it as an RGB PNG or JPEG");
}

void encoder_failed(std::string_view codec, std::string_view detail) {
    throw std::runtime_error(fmt::format("the {} encoder failed: {}", codec, detail));
}

ImageHeader checked_header(ByteView file, std::uint64_t width, std::uint64_t height) {
    const std::string size = fmt::format("{} x {} pixels", grouped(width), grouped(height));
    if (width == 0 || height == 0) refuse_damaged_image("it declares " + size);
    if (std::max(width, height) > limits::image_side) {
        fail(fmt::format("is {} (limit {} a side)", size, grouped(limits::image_side)), "scale it down");
    }
    if (width * height * 4 > limits::free_expansion + (limits::expansion * file.size())) {
        fail(fmt::format("declares {} in only {}", size, byte_size(file.size())), "export it again, or scale it down");
    }
    ImageHeader header{file_kind(file), static_cast<int>(width), static_cast<int>(height)};
    for (; width > 0 || height > 0; width /= 2, height /= 2) {
        header.gpu_bytes += std::max<std::uint64_t>(width, 1) * std::max<std::uint64_t>(height, 1) * 4;
    }
    return header;
}

}  // namespace shipshape
