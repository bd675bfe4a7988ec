#include "image/jpeg.h"

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <turbojpeg.h>

#include "base/text.h"
#include "image/refusal.h"

namespace shipshape {
namespace {

constexpr int most_scans = 100;  ///< Encoders write about ten, and each costs a pass over the picture.
constexpr std::uint8_t start_of_scan = 0xDA;
constexpr std::uint8_t end_of_image = 0xD9;

using Codec = std::unique_ptr<void, decltype(&tj3Destroy)>;

Codec open_codec(int direction) {
    Codec codec(tj3Init(direction), tj3Destroy);
    if (!codec) throw std::bad_alloc();
    return codec;
}

/// A marker and the data after its length.
struct Segment {
    std::uint8_t marker = 0;
    ByteView data;
};

std::size_t big_endian_16(ByteView bytes, std::size_t at) {
    return (std::size_t{bytes[at]} << 8U) | bytes[at + 1];
}

/// The next segment from `at`, which moves past it. Skips coded data, padding and restart markers.
Segment next_segment(ByteView bytes, std::size_t& at) {
    while ((at = text_of(bytes).find('\xFF', at)) < bytes.size() - 1) {
        const std::uint8_t marker = bytes[++at];
        if (marker == end_of_image) return {marker};
        if (marker <= 1 || marker == 0xFF || (marker >= 0xD0 && marker <= 0xD8)) continue;
        if (bytes.size() - at < 3) break;
        const std::size_t length = big_endian_16(bytes, at + 1);
        if (length < 2) refuse_damaged_image("a JPEG segment has no length");
        if (length >= bytes.size() - at) break;
        const ByteView data = bytes.subspan(at + 3, length - 2);
        at += length + 1;
        return {marker, data};
    }
    refuse_truncated_image(fmt::format("the JPEG ends after {} bytes, before its end marker", grouped(bytes.size())));
}

bool starts_frame(std::uint8_t marker) {
    return marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

/// Whether the last call only met one of the slips that cameras and editors make, and that cost no pixels.
bool only_warned(const Codec& codec) {
    constexpr std::array harmless{"extraneous bytes", "JFIF", "Adobe", "Invalid SOS parameters", "ICC"};
    const std::string_view message = tj3GetErrorStr(codec.get());
    return tj3GetErrorCode(codec.get()) == TJERR_WARNING &&
           std::ranges::any_of(harmless, [&](const char* slip) { return message.find(slip) != std::string::npos; });
}

}  // namespace

ImageHeader read_jpeg_header(ByteView bytes) {
    for (std::size_t at = 0;;) {
        const auto [marker, data] = next_segment(bytes, at);
        if (marker == end_of_image || marker == start_of_scan) refuse_damaged_image("the JPEG has no frame header");
        if (!starts_frame(marker)) continue;
        if (data.size() < 6) refuse_damaged_image("the JPEG's frame header is too short");
        return checked_header(bytes, big_endian_16(data, 3), big_endian_16(data, 1));
    }
}

void check_jpeg(ByteView bytes) {
    const ImageHeader header = read_jpeg_header(bytes);
    int scans = 0;
    std::size_t at = 0;
    for (std::uint8_t marker = 0; marker != end_of_image;) {
        marker = next_segment(bytes, at).marker;
        if (marker == start_of_scan) ++scans;
    }
    if (scans == 0 || scans > most_scans) refuse_damaged_image(fmt::format("the JPEG has {} scans", scans));
    // A block of 8 x 8 pixels takes at least one bit.
    if (static_cast<std::size_t>(header.width / 8) * (header.height / 8) > bytes.size() * 8) {
        refuse_damaged_image("the JPEG holds too little data for its size");
    }
}

Pixels decode_jpeg(ByteView bytes) {
    check_jpeg(bytes);
    const ImageHeader header = read_jpeg_header(bytes);
    const Codec codec = open_codec(TJINIT_DECOMPRESS);
    const auto expect = [&](int status) {
        if (status == 0 || only_warned(codec)) return;
        refuse_damaged_image(fmt::format("the JPEG does not decode ({})", tj3GetErrorStr(codec.get())));
    };
    expect(tj3Set(codec.get(), TJPARAM_SCANLIMIT, most_scans));
    expect(tj3DecompressHeader(codec.get(), bytes.data(), bytes.size()));
    if (tj3Get(codec.get(), TJPARAM_JPEGWIDTH) != header.width ||
        tj3Get(codec.get(), TJPARAM_JPEGHEIGHT) != header.height) {
        refuse_damaged_image("the JPEG gives two sizes");
    }
    const int colors = tj3Get(codec.get(), TJPARAM_COLORSPACE);
    if (colors == TJCS_CMYK || colors == TJCS_YCCK) refuse_unsupported_image("a CMYK JPEG");
    if (tj3Get(codec.get(), TJPARAM_PRECISION) != 8) refuse_unsupported_image("a JPEG whose depth is not eight bits");
    Pixels pixels = blank_pixels(header.width, header.height);
    expect(tj3Decompress8(codec.get(), bytes.data(), bytes.size(), pixels.rgba.data(), 0, TJPF_RGBA));
    return pixels;
}

Bytes encode_jpeg(const Pixels& pixels, const JpegOptions& options) {
    const Codec codec = open_codec(TJINIT_COMPRESS);
    tj3Set(codec.get(), TJPARAM_QUALITY, options.quality);
    tj3Set(codec.get(), TJPARAM_SUBSAMP, options.full_chroma ? TJSAMP_444 : TJSAMP_420);
    tj3Set(codec.get(), TJPARAM_OPTIMIZE, 1);
    unsigned char* data = nullptr;
    std::size_t size = 0;
    const int status =
        tj3Compress8(codec.get(), pixels.rgba.data(), pixels.width, 0, pixels.height, TJPF_RGBA, &data, &size);
    const std::unique_ptr<void, decltype(&tj3Free)> owner(data, tj3Free);
    if (status != 0) encoder_failed("JPEG", tj3GetErrorStr(codec.get()));
    return {data, data + size};
}

}  // namespace shipshape
