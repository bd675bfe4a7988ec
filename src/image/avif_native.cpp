#include <memory>
#include <new>

#include <avif/avif_cxx.h>
#include <fmt/format.h>

#include "image/avif.h"
#include "image/refusal.h"

namespace shipshape {
namespace {

void expect_read(avifResult result) {
    if (result == AVIF_RESULT_OK) return;
    if (result == AVIF_RESULT_TRUNCATED_DATA) refuse_truncated_image("the AVIF ends before its data does");
    refuse_damaged_image(fmt::format("the AVIF does not decode ({})", avifResultToString(result)));
}

void expect_written(avifResult result) {
    if (result != AVIF_RESULT_OK) encoder_failed("AVIF", avifResultToString(result));
}

avif::DecoderPtr parse(ByteView bytes) {
    avif::DecoderPtr decoder(avifDecoderCreate());
    if (!decoder) throw std::bad_alloc();
    decoder->strictFlags = AVIF_STRICT_DISABLED;  // Browsers read what older encoders wrote.
    decoder->ignoreExif = AVIF_TRUE;
    decoder->ignoreXMP = AVIF_TRUE;
    expect_read(avifDecoderSetIOMemory(decoder.get(), bytes.data(), bytes.size()));
    const avifResult result = avifDecoderParse(decoder.get());
    if (result == AVIF_RESULT_BMFF_PARSE_FAILED) {
        refuse_damaged_image(fmt::format("the AVIF does not parse ({})", decoder->diag.error));
    }
    expect_read(result);
    return decoder;
}

/// libavif's view of `pixels`. It has one type for reading and writing.
avifRGBImage rgb_view(const avifImage& image, const Pixels& pixels) {
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = 8;
    rgb.format = AVIF_RGB_FORMAT_RGBA;
    rgb.pixels = const_cast<std::uint8_t*>(pixels.rgba.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    rgb.rowBytes = static_cast<std::uint32_t>(pixels.width) * 4;
    return rgb;
}

}  // namespace

ImageHeader read_avif_header(ByteView bytes) {
    const avif::DecoderPtr decoder = parse(bytes);
    return checked_header(bytes, decoder->image->width, decoder->image->height);
}

void check_avif(ByteView bytes) {
    read_avif_header(bytes);
    avifExtent extent{};
    expect_read(avifDecoderNthImageMaxExtent(parse(bytes).get(), 0, &extent));
    if (extent.offset > bytes.size() || extent.size > bytes.size() - extent.offset) {
        expect_read(AVIF_RESULT_TRUNCATED_DATA);
    }
}

Pixels decode_avif(ByteView bytes) {
    check_avif(bytes);
    const avif::DecoderPtr decoder = parse(bytes);
    expect_read(avifDecoderNextImage(decoder.get()));
    const ImageHeader header = checked_header(bytes, decoder->image->width, decoder->image->height);
    Pixels pixels = blank_pixels(header.width, header.height);
    avifRGBImage rgb = rgb_view(*decoder->image, pixels);
    expect_read(avifImageYUVToRGB(decoder->image, &rgb));
    return pixels;
}

Bytes encode_avif(const Pixels& pixels, const AvifOptions& options) {
    const avif::ImagePtr image(avifImageCreate(pixels.width, pixels.height, 8, AVIF_PIXEL_FORMAT_YUV444));
    const avif::EncoderPtr encoder(avifEncoderCreate());
    if (!image || !encoder) throw std::bad_alloc();
    image->colorPrimaries = options.srgb ? AVIF_COLOR_PRIMARIES_BT709 : AVIF_COLOR_PRIMARIES_UNSPECIFIED;
    image->transferCharacteristics =
        options.srgb ? AVIF_TRANSFER_CHARACTERISTICS_SRGB : AVIF_TRANSFER_CHARACTERISTICS_UNSPECIFIED;
    image->matrixCoefficients = options.lossless ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
    avifRGBImage rgb = rgb_view(*image, pixels);
    rgb.ignoreAlpha = is_opaque(pixels) ? AVIF_TRUE : AVIF_FALSE;
    expect_written(avifImageRGBToYUV(image.get(), &rgb));

    encoder->codecChoice = AVIF_CODEC_CHOICE_AOM;  // The others print, start threads or cannot be lossless.
    encoder->maxThreads = 1;
    encoder->speed = by_effort(options.effort, 10, 9, 6);
    encoder->quality = options.lossless ? AVIF_QUALITY_LOSSLESS : options.quality;
    encoder->qualityAlpha = AVIF_QUALITY_LOSSLESS;
    avifRWData data = AVIF_DATA_EMPTY;
    const std::unique_ptr<avifRWData, decltype(&avifRWDataFree)> owner(&data, avifRWDataFree);
    expect_written(avifEncoderWrite(encoder.get(), image.get(), &data));
    return {data.data, data.data + data.size};
}

}  // namespace shipshape
