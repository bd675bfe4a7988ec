#include "image/webp.h"

#include <memory>

#include <fmt/format.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include "base/text.h"
#include "image/refusal.h"

namespace shipshape {
namespace {

constexpr std::size_t riff_chunk_frame = 8;  ///< Type and length.
constexpr std::size_t first_chunk = 12;

}  // namespace

ImageHeader read_webp_header(ByteView bytes) {
    WebPBitstreamFeatures features;
    const VP8StatusCode status = WebPGetFeatures(bytes.data(), bytes.size(), &features);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) refuse_truncated_image("the WebP ends inside its header");
    if (status != VP8_STATUS_OK) refuse_damaged_image("the WebP's header is not valid");
    if (features.has_animation != 0) refuse_unsupported_image("an animated WebP");
    return checked_header(bytes, features.width, features.height);
}

void check_webp(ByteView bytes) {
    read_webp_header(bytes);
    const std::size_t end = riff_chunk_frame + load<std::uint32_t>(bytes, 4);
    if (end > bytes.size()) {
        refuse_truncated_image(fmt::format("the WebP has {} of its {} bytes", grouped(bytes.size()), grouped(end)));
    }
    for (std::size_t at = first_chunk; at + riff_chunk_frame <= end;) {
        const std::size_t length = load<std::uint32_t>(bytes, at + 4);
        if (length > end - at - riff_chunk_frame) refuse_damaged_image("a WebP chunk runs past the end of the file");
        at += riff_chunk_frame + length + (length % 2);
    }
}

Pixels decode_webp(ByteView bytes) {
    check_webp(bytes);
    const ImageHeader header = read_webp_header(bytes);
    Pixels pixels = blank_pixels(header.width, header.height);
    if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), pixels.rgba.data(), pixels.rgba.size(), pixels.width * 4) ==
        nullptr) {
        refuse_damaged_image("the WebP does not decode");
    }
    return pixels;
}

Bytes encode_webp(const Pixels& pixels, const WebpOptions& options) {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) encoder_failed("WebP", "wrong library version");
    config.exact = 1;
    config.lossless = options.lossless ? 1 : 0;
    // For lossless files, `quality` is effort. Method 4 takes half as long again as 2, for 0.3 dB.
    config.quality = static_cast<float>(options.lossless ? by_effort(options.effort, 0, 25, 75) : options.quality);
    config.method = options.lossless ? by_effort(options.effort, 0, 1, 4) : by_effort(options.effort, 0, 2, 6);

    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> output(&writer, WebPMemoryWriterClear);
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> planes(&picture, WebPPictureFree);
    picture.width = pixels.width;
    picture.height = pixels.height;
    picture.use_argb = config.lossless;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    if (WebPPictureImportRGBA(&picture, pixels.rgba.data(), pixels.width * 4) == 0 ||
        WebPEncode(&config, &picture) == 0) {
        encoder_failed("WebP", fmt::format("error {}", static_cast<int>(picture.error_code)));
    }
    return {writer.mem, writer.mem + writer.size};
}

}  // namespace shipshape
