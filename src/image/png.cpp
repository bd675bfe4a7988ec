#include "image/png.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <new>

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include "base/text.h"
#include "image/refusal.h"

namespace shipshape {
namespace {

constexpr std::size_t signature_size = 8;
constexpr std::size_t chunk_frame = 12;  ///< Length, type and checksum.
constexpr std::size_t header_end = signature_size + chunk_frame + 13;

/// What libpng's callbacks reach. They leave by `longjmp`, so nothing that they pass may need a destructor.
struct PngStream {
    ByteView input;
    Bytes output;
    std::array<char, 200> error{};
};

[[noreturn]] void on_error(png_structp png, png_const_charp message) {
    auto& error = static_cast<PngStream*>(png_get_error_ptr(png))->error;
    std::string_view(message).copy(error.data(), error.size() - 1);
    png_longjmp(png, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void on_read(png_structp png, png_bytep into, std::size_t count) {
    ByteView& input = static_cast<PngStream*>(png_get_io_ptr(png))->input;
    if (count > input.size()) png_error(png, "the data ends early");
    std::copy_n(input.begin(), count, into);
    input = input.subspan(count);
}

void on_write(png_structp png, png_bytep from, std::size_t count) {
    try {
        append(static_cast<PngStream*>(png_get_io_ptr(png))->output, {from, count});
        return;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a longjmp must not leave a handler.
    }
    png_error(png, "out of memory");
}

void on_flush(png_structp /*png*/) {}

bool read_rows(png_structp png, png_infop info, PngStream& stream, Pixels& pixels) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;  // NOLINT: libpng reports errors in no other way.
    png_set_read_fn(png, &stream, on_read);
    // `check_png` has seen the checksums, and no ancillary chunk but tRNS matters.
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t stride = static_cast<std::size_t>(pixels.width) * 4;
    if (png_get_rowbytes(png, info) != stride) png_error(png, "its rows are not as long as its header says");
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t at = 0; at < pixels.rgba.size(); at += stride) png_read_row(png, &pixels.rgba[at], nullptr);
    }
    return true;
}

bool write_rows(png_structp png, png_infop info, PngStream& stream, const Pixels& pixels) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;  // NOLINT: libpng reports errors in no other way.
    const bool opaque = is_opaque(pixels);
    png_set_write_fn(png, &stream, on_write, on_flush);
    png_set_IHDR(png, info, pixels.width, pixels.height, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 4);
    png_write_info(png, info);
    if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
    const std::size_t stride = static_cast<std::size_t>(pixels.width) * 4;
    for (std::size_t at = 0; at < pixels.rgba.size(); at += stride) png_write_row(png, &pixels.rgba[at]);
    png_write_end(png, nullptr);
    return true;
}

}  // namespace

ImageHeader read_png_header(ByteView bytes) {
    if (bytes.size() < header_end) refuse_truncated_image("the PNG ends inside its header");
    if (png_sig_cmp(bytes.data(), 0, signature_size) != 0) {
        refuse_damaged_image("the PNG signature is altered, as by a transfer in text mode");
    }
    if (text_of(bytes).substr(12, 4) != "IHDR") refuse_damaged_image("the PNG does not begin with its header");
    return checked_header(bytes, png_get_uint_32(&bytes[16]), png_get_uint_32(&bytes[20]));
}

void check_png(ByteView bytes) {
    const ImageHeader header = read_png_header(bytes);
    std::uint64_t deflated = 0;
    for (ByteView rest = bytes.subspan(signature_size);;) {
        if (rest.size() < chunk_frame || png_get_uint_32(rest.data()) > rest.size() - chunk_frame) {
            refuse_truncated_image(fmt::format("the PNG ends after {} bytes, before IEND", grouped(bytes.size())));
        }
        const std::size_t length = png_get_uint_32(rest.data());
        const std::string_view type = text_of(rest).substr(4, 4);
        // Browsers forgive a wrong checksum on a chunk that they can do without.
        const bool critical = (rest[4] & 0x20U) == 0;
        if (critical && crc32_z(0, &rest[4], length + 4) != png_get_uint_32(&rest[length + 8])) {
            refuse_damaged_image(
                fmt::format("the PNG chunk at byte {} fails its checksum", bytes.size() - rest.size()));
        }
        if (type == "IDAT") deflated += length;
        if (type == "IEND") break;
        rest = rest.subspan(length + chunk_frame);
    }
    constexpr std::uint64_t best_deflate_ratio = 1032;
    const std::uint64_t bits_a_sample = bytes[24];
    if (deflated * best_deflate_ratio * 8 < bits_a_sample * header.width * header.height) {
        refuse_damaged_image("the PNG holds too little data for its size");
    }
}

Pixels decode_png(ByteView bytes) {
    check_png(bytes);
    const ImageHeader header = read_png_header(bytes);
    Pixels pixels = blank_pixels(header.width, header.height);
    PngStream stream{.input = bytes};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &stream, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool started = info != nullptr;
    const bool done = started && read_rows(png, info, stream, pixels);
    png_destroy_read_struct(&png, &info, nullptr);
    if (!started) throw std::bad_alloc();
    if (!done) refuse_damaged_image(fmt::format("the PNG does not decode ({})", stream.error.data()));
    return pixels;
}

Bytes encode_png(const Pixels& pixels) {
    PngStream stream;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &stream, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool done = info != nullptr && write_rows(png, info, stream, pixels);
    png_destroy_write_struct(&png, &info);
    if (!done) encoder_failed("PNG", stream.error.data());
    return std::move(stream.output);
}

}  // namespace shipshape
