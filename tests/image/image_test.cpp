#include "image/image.h"

#include <array>
#include <random>
#include <string>

#include <gmock/gmock.h>

#include "base/error.h"
#include "image/avif.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/ktx2.h"
#include "image/png.h"
#include "image/webp.h"
#include "support/pictures.h"

namespace shipshape::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Bytes etc1s_file(const Pixels& pixels) {
    return encode_etc1s_ktx2(std::array{&pixels}, true);
}

Bytes uastc_file(const Pixels& pixels) {
    const Bytes level = encode_uastc_level(pixels);
    return write_uastc_ktx2({.width = pixels.width, .height = pixels.height}, std::array{ByteView(level)});
}

struct Codec {
    const char* name;
    FileKind kind;
    Bytes (*encode)(const Pixels&);
    double least_db;
};

constexpr std::array codecs{
    Codec{"png", FileKind::png, encode_png, 99},
    Codec{"jpeg", FileKind::jpeg, [](const Pixels& p) { return encode_jpeg(p, {}); }, 36},
    Codec{"webp", FileKind::webp, [](const Pixels& p) { return encode_webp(p, {}); }, 36},
    Codec{"lossless_webp", FileKind::webp, [](const Pixels& p) { return encode_webp(p, {.lossless = true}); }, 99},
    Codec{"avif", FileKind::avif, [](const Pixels& p) { return encode_avif(p, {}); }, 36},
    Codec{"lossless_avif", FileKind::avif, [](const Pixels& p) { return encode_avif(p, {.lossless = true}); }, 99},
    Codec{"etc1s", FileKind::ktx2, etc1s_file, 32},
    Codec{"uastc", FileKind::ktx2, uastc_file, 42},
};

class EveryCodec : public testing::TestWithParam<Codec> {};

INSTANTIATE_TEST_SUITE_P(Image, EveryCodec, testing::ValuesIn(codecs),
                         [](const auto& test) { return test.param.name; });

TEST_P(EveryCodec, ReadsBackWhatItWrote) {
    const Pixels rendering = photo_picture(44, 28);
    const Bytes file = GetParam().encode(rendering);
    const ImageHeader header = read_image_header(file);
    EXPECT_EQ(header.kind, GetParam().kind);
    EXPECT_EQ(header.width, 44);
    EXPECT_EQ(header.height, 28);
    EXPECT_NO_THROW(check_image(file));
    EXPECT_GT(psnr_db(decode_image(file), rendering), GetParam().least_db);
    EXPECT_TRUE(is_opaque(decode_image(file)));
}

TEST_P(EveryCodec, RefusesAFileCutAtAnyByte) {
    const Bytes file = GetParam().encode(photo_picture(12, 12));
    for (auto end = file.begin(); end != file.end(); ++end) {
        const Bytes cut(file.begin(), end);
        EXPECT_THROW(check_image(cut), Error) << cut.size();
        EXPECT_THROW(decode_image(cut), Error) << cut.size();
    }
    EXPECT_THAT([&] { check_image(ByteView(file).first(file.size() - 5)); },
                ThrowsMessage<Error>(HasSubstr("is truncated")));
}

TEST_P(EveryCodec, DecodesOrRefusesDamageInSilence) {
    const Bytes file = GetParam().encode(noise_picture(12, 12));
    std::mt19937 random(7);
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    for (int round = 0; round < 300; ++round) {
        Bytes damaged = file;
        damaged[random() % damaged.size()] ^= static_cast<std::uint8_t>(1U << (random() % 8));
        const std::optional<Problem> problem = attempt("picture", [&] { decode_image(damaged); });
        EXPECT_TRUE(!problem || problem->rule == "bad-input");
    }
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Image, WhatIsNoImageIsNamed) {
    const auto loaded = [](std::string_view text) { return [text] { read_image_header(bytes_of(text)); }; };
    EXPECT_THAT(loaded(""), ThrowsMessage<Error>(HasSubstr("is empty")));
    EXPECT_THAT(loaded("version https://git-lfs"), ThrowsMessage<Error>(HasSubstr("Git LFS")));
    EXPECT_THAT(loaded("<!DOCTYPE html>"), ThrowsMessage<Error>(HasSubstr("HTML")));
    EXPECT_THAT(loaded("GIF89a"), ThrowsMessage<Error>(HasSubstr("is not a PNG")));
}

TEST(Image, GpuBytesCountMipmapsOrBlocks) {
    const Pixels rendering = photo_picture(8, 4);
    EXPECT_EQ(read_image_header(encode_png(rendering)).gpu_bytes, (32 + 8 + 2 + 1) * 4);
    EXPECT_EQ(read_image_header(uastc_file(rendering)).gpu_bytes, 2 * 16);
}

TEST(Ktx2, HugeHeaderAndOtherFormatsAreRefused) {
    const auto with_word = [](std::size_t offset, std::uint32_t value) {
        return [=] {
            Bytes file = uastc_file(photo_picture(8, 8));
            std::memcpy(&file[offset], &value, sizeof value);
            check_image(file);
        };
    };
    EXPECT_THAT(with_word(12, 37), ThrowsMessage<Error>(HasSubstr("neither ETC1S nor UASTC")));
    EXPECT_THAT(with_word(20, 60'000), ThrowsMessage<Error>(HasSubstr("limit 16,384")));
    EXPECT_THAT(with_word(36, 6), ThrowsMessage<Error>(HasSubstr("cube map")));
    EXPECT_THAT(with_word(96, 2'000'000'000), ThrowsMessage<Error>(HasSubstr("wrong length")));
}

}  // namespace
}  // namespace shipshape::test
