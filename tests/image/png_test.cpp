#include "image/png.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <zlib.h>

#include "base/error.h"
#include "support/pictures.h"

namespace shipshape::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

enum ColorType : std::uint8_t { grey = 0, rgb = 2, indexed = 3, grey_alpha = 4 };

void append_big_endian(Bytes& bytes, std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

struct Chunk {
    std::string type;
    Bytes data;
};

/// A file spelled out from the specification, without libpng. Each row begins with its filter byte.
struct PngFile {
    std::uint32_t width = 2;
    std::uint32_t height = 1;
    std::uint8_t depth = 8;
    ColorType color = rgb;
    std::uint8_t interlaced = 0;
    std::vector<Chunk> extra;
    Bytes rows;
};

Bytes spell(const PngFile& png) {
    Bytes header;
    append_big_endian(header, png.width);
    append_big_endian(header, png.height);
    append(header, Bytes{png.depth, png.color, 0, 0, png.interlaced});
    uLongf size = compressBound(png.rows.size());
    Bytes deflated(size);
    compress(deflated.data(), &size, png.rows.data(), png.rows.size());
    deflated.resize(size);

    Bytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    const auto add = [&](const Chunk& chunk) {
        append_big_endian(file, chunk.data.size());
        const std::size_t start = file.size();
        append(file, bytes_of(chunk.type));
        append(file, chunk.data);
        append_big_endian(file, crc32_z(0, &file[start], file.size() - start));
    };
    add({"IHDR", header});
    for (const Chunk& chunk : png.extra) add(chunk);
    add({"IDAT", deflated});
    add({"IEND", {}});
    return file;
}

Bytes decoded(const PngFile& png) {
    return decode_image(spell(png)).rgba;
}

TEST(Png, SixteenBitsRoundToEight) {
    EXPECT_EQ(decoded({.width = 1, .depth = 16, .rows = {0, 0xFF, 0xFF, 0x80, 0x80, 0x00, 0xFF}}),
              (Bytes{255, 128, 1, 255}));
}

TEST(Png, GreyFillsThreeChannels) {
    EXPECT_EQ(decoded({.depth = 2, .color = grey, .rows = {0, 0b0111'0000}}),
              (Bytes{85, 85, 85, 255, 255, 255, 255, 255}));
    EXPECT_EQ(decoded({.width = 1, .color = grey_alpha, .rows = {0, 9, 70}}), (Bytes{9, 9, 9, 70}));
}

TEST(Png, PaletteTakesAlphaFromItsTransparencyChunk) {
    EXPECT_EQ(decoded({.color = indexed, .extra = {{"PLTE", {1, 2, 3, 4, 5, 6}}, {"tRNS", {40}}}, .rows = {0, 1, 0}}),
              (Bytes{4, 5, 6, 255, 1, 2, 3, 40}));
}

TEST(Png, KeyColourIsTransparent) {
    EXPECT_EQ(decoded({.extra = {{"tRNS", {0, 1, 0, 2, 0, 3}}}, .rows = {0, 1, 2, 3, 4, 5, 6}}),
              (Bytes{1, 2, 3, 0, 4, 5, 6, 255}));
}

TEST(Png, InterlacedPassesLandInPlace) {
    EXPECT_EQ(decoded({.height = 2, .color = grey, .interlaced = 1, .rows = {0, 1, 0, 2, 0, 3, 4}}),
              (Bytes{1, 1, 1, 255, 2, 2, 2, 255, 3, 3, 3, 255, 4, 4, 4, 255}));
}

TEST(Png, GammaAndProfilesAreIgnored) {
    EXPECT_EQ(decoded({.width = 1,
                       .extra = {{"gAMA", {0, 1, 0x86, 0xA0}}, {"iCCP", {'x', 0, 0, 1, 2, 3}}},
                       .rows = {0, 50, 100, 150}}),
              (Bytes{50, 100, 150, 255}));
}

TEST(Png, WrittenFileNamesNoColourSpaceAndDropsOpaqueAlpha) {
    const Bytes file = encode_png(photo_picture(8, 8));
    EXPECT_EQ(file[25], rgb);
    EXPECT_EQ(text_of(file).substr(37, 4), "IDAT");
}

TEST(Png, FlippedBitFailsTheChecksum) {
    Bytes file = encode_png(photo_picture(8, 8));
    file[file.size() / 2] ^= 1U;
    EXPECT_THAT([&] { check_image(file); }, ThrowsMessage<Error>(HasSubstr("checksum")));
}

TEST(Png, MissingRowsAreDamage) {
    EXPECT_THAT([] { decoded({.width = 1, .height = 2, .rows = {0, 1, 2, 3}}); },
                ThrowsMessage<Error>(HasSubstr("is damaged")));
}

TEST(Png, HugeHeaderIsRefusedBeforeDecoding) {
    EXPECT_THAT([] { read_image_header(spell({.width = 60'000, .height = 60'000})); },
                ThrowsMessage<Error>(HasSubstr("60,000 x 60,000 pixels (limit 16,384")));
    EXPECT_THAT([] { read_image_header(spell({.width = 16'000, .height = 16'000})); },
                ThrowsMessage<Error>(HasSubstr("in only")));
    EXPECT_THAT([] { check_image(spell({.width = 4'000, .height = 4'000})); },
                ThrowsMessage<Error>(HasSubstr("too little data")));
}

}  // namespace
}  // namespace shipshape::test
