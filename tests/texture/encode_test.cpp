#include "texture/encode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "base/error.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/png.h"
#include "platform/threads.h"
#include "support/pictures.h"

namespace shipshape::test {
namespace {

constexpr std::array every_codec{ImageCodec::ktx2_auto, ImageCodec::ktx2_etc1s, ImageCodec::ktx2_uastc,
                                 ImageCodec::webp,      ImageCodec::avif,       ImageCodec::core};
constexpr ImageUse as_normals{.role = TextureRole::normal};
constexpr ImageUse as_data{.role = TextureRole::data};

std::vector<Blob> encode_texture_tiers(const Blob& source, const ImageUse& use, ImageCodec codec,
                                       std::span<const int> sides) {
    ImageEncoder encoder(source, decode_image(source.view()), use);
    std::vector<Blob> files(sides.size());
    parallel_for(sides.size(), [&](std::size_t i) { files[i] = encoder.encode({sides[i], codec}); });
    return files;
}

Blob tier_of(const Blob& source, const ImageUse& use, ImageCodec codec, int side) {
    return encode_texture_tiers(source, use, codec, std::array{side}).front();
}

Blob tier_of(const Pixels& source, const ImageUse& use, ImageCodec codec, int side = 1024) {
    return tier_of(Blob(encode_png(source)), use, codec, side);
}

Pixels seen(const Pixels& source, const ImageUse& use, ImageCodec codec, int side = 1024) {
    return decode_image(tier_of(source, use, codec, side).view());
}

/// Colour model, primaries and transfer function, by the numbers of the Khronos Data Format Specification.
using Tags = std::array<int, 3>;
constexpr Tags etc1s_srgb{163, 1, 2};
constexpr Tags etc1s_linear{163, 0, 1};
constexpr Tags uastc_srgb{166, 1, 2};
constexpr Tags uastc_linear{166, 0, 1};

Tags tags_of(const Blob& ktx2) {
    const ByteView descriptor = ktx2.view().subspan(load<std::uint32_t>(ktx2.view(), 48));
    return {descriptor[12], descriptor[13], descriptor[14]};
}

/// Width, height and level count.
using Shape = std::array<int, 3>;

Shape shape_of(const Blob& ktx2) {
    return {load<int>(ktx2.view(), 20), load<int>(ktx2.view(), 24), load<int>(ktx2.view(), 40)};
}

double share_with_alpha(const Pixels& pixels, int least) {
    double count = 0;
    for (std::size_t at = 3; at < pixels.rgba.size(); at += 4) count += pixels.rgba[at] >= least ? 1 : 0;
    return count / (pixels.width * pixels.height);
}

Pixels with_alpha(const Pixels& pixels, const std::function<int(int, int)>& alpha_at) {
    return paint(pixels.width, pixels.height, [&](int x, int y) {
        Rgba texel = texel_at(pixels, x, y);
        texel[3] = alpha_at(x, y);
        return texel;
    });
}

TEST(TextureTiers, TiersKeepTheAspectAndNeverGrow) {
    const auto tiers = encode_texture_tiers(Blob(encode_png(photo_picture(90, 30))), {}, ImageCodec::webp,
                                            std::array{256, 128, 45, 1});
    const auto size = [&](std::size_t i) {
        const ImageHeader header = read_image_header(tiers[i].view());
        return std::pair(header.width, header.height);
    };
    EXPECT_EQ(size(0), std::pair(90, 30));
    EXPECT_EQ(tiers[0].view().data(), tiers[1].view().data());
    EXPECT_EQ(size(2), std::pair(45, 15));
    EXPECT_EQ(size(3), std::pair(1, 1));
}

TEST(TextureTiers, Ktx2HasWholeBlocksAndEveryMipLevel) {
    for (const ImageCodec codec : {ImageCodec::ktx2_auto, ImageCodec::ktx2_etc1s, ImageCodec::ktx2_uastc}) {
        EXPECT_EQ(shape_of(tier_of(photo_picture(1, 1), {}, codec)), (Shape{4, 4, 3}));
        EXPECT_EQ(shape_of(tier_of(photo_picture(64, 1), {}, codec)), (Shape{64, 4, 7}));
        EXPECT_EQ(shape_of(tier_of(photo_picture(70, 70), {}, codec, 30)), (Shape{28, 28, 5}));
        const Blob odd = tier_of(photo_picture(37, 50), {}, codec);
        EXPECT_EQ(shape_of(odd), (Shape{40, 52, 6}));
        EXPECT_EQ(decode_ktx2_levels(odd.view()).size(), 6U);
    }
}

TEST(TextureTiers, AutomaticKtx2FollowsRoleAndContent) {
    const Pixels rendering = photo_picture(48, 48);
    const Pixels noise = noise_picture(48, 48);
    const Pixels occlusion = paint(48, 48, [&](int x, int y) {
        const int grey = texel_at(rendering, x, y)[1];
        return Rgba{grey, grey, grey, 255};
    });
    const auto chosen = [](const Pixels& pixels, const ImageUse& use) {
        return tags_of(tier_of(pixels, use, ImageCodec::ktx2_auto));
    };
    EXPECT_EQ(chosen(rendering, {}), etc1s_srgb);
    EXPECT_EQ(chosen(noise, {}), uastc_srgb);
    const ImageUse cutout{.alpha = AlphaUse::cutout};
    EXPECT_EQ(chosen(with_alpha(rendering, [](int, int y) { return y < 44 ? 255 : 0; }), cutout), etc1s_srgb);
    EXPECT_EQ(chosen(with_alpha(rendering, [](int x, int) { return x % 2 * 255; }), cutout), uastc_srgb);
    EXPECT_EQ(chosen(palette_picture(128, 128, 4, 4), {}), uastc_srgb);
    EXPECT_EQ(chosen(normal_picture(48, 48), as_normals), uastc_linear);
    EXPECT_EQ(chosen(occlusion, as_data), etc1s_linear);
    EXPECT_EQ(chosen(noise, as_data), uastc_linear);
}

TEST(TextureTiers, NormalsAreUnitLengthInEveryMipLevel) {
    const Blob file = tier_of(normal_picture(64, 64), as_normals, ImageCodec::ktx2_auto);
    for (int level = 0; level < 7; ++level) {
        const Pixels mip = decode_ktx2_levels(file.view()).at(level);
        double total = 0;
        for (std::size_t at = 0; at < mip.rgba.size(); at += 4) {
            total += std::hypot(mip.rgba[at] - 127.5, mip.rgba[at + 1] - 127.5, mip.rgba[at + 2] - 127.5) / 127.5;
        }
        // Unnormalised means of these bumps are about 0.7 long. A block's colours lie on chords, so allow a little.
        EXPECT_NEAR(total / (mip.width * mip.height), 1, 0.06) << level;
    }
}

TEST(TextureTiers, UnusedAlphaIsDroppedAndTheColourUnderItStays) {
    const Pixels rendering = photo_picture(64, 64);
    const Pixels holed = with_alpha(rendering, [](int x, int) { return x < 32 ? 0 : 255; });
    for (const ImageCodec codec : every_codec) {
        const Pixels result = seen(holed, {}, codec, 32);
        EXPECT_TRUE(is_opaque(result));
        EXPECT_EQ(result.rgba, seen(rendering, {}, codec, 32).rgba);
    }
}

TEST(TextureTiers, DataAlphaLeavesTheColourUnderZeroAlone) {
    const Pixels holed = with_alpha(photo_picture(64, 64), [](int x, int) { return x < 32 ? 0 : 200; });
    for (const ImageCodec codec : every_codec) {
        const Pixels result = seen(holed, {.alpha = AlphaUse::data}, codec);
        EXPECT_GT(psnr_db(result, holed), 32);
        EXPECT_NEAR(texel_at(result, 5, 5)[3], 0, 4);
        EXPECT_NEAR(texel_at(result, 50, 5)[3], 200, 4);
    }
}

TEST(TextureTiers, CutOutKeepsItsCoverageDownMipsAndTiers) {
    const Pixels noise = noise_picture(128, 128);
    const Pixels rendering = photo_picture(128, 128);
    const Pixels leaves = with_alpha(rendering, [&](int x, int y) { return texel_at(noise, x, y)[0] < 64 ? 255 : 0; });
    const Pixels fence = with_alpha(rendering, [](int x, int) { return x % 4 == 0 ? 255 : 0; });
    for (const auto& [cutoff, least] : {std::pair(0.5, 128), std::pair(0.8, 204)}) {
        const ImageUse use{.alpha = AlphaUse::cutout, .cutoff = cutoff};
        for (const Pixels& source : {leaves, fence}) {
            const Blob file = tier_of(source, use, ImageCodec::ktx2_auto);
            for (int level = 0; level < 5; ++level) {
                EXPECT_NEAR(share_with_alpha(decode_ktx2_levels(file.view()).at(level), least), 0.25, 0.07) << level;
            }
            EXPECT_NEAR(share_with_alpha(seen(source, use, ImageCodec::webp, 32), least), 0.25, 0.04);
        }
    }
}

TEST(TextureTiers, TransparentBlackLeavesNoDarkFringe) {
    const Pixels disc = paint(64, 64, [](int x, int y) {
        return std::hypot(x - 30, y - 33) < 17 ? Rgba{240, 220, 200, 255} : Rgba{0, 0, 0, 0};
    });
    for (const ImageCodec codec : every_codec) {
        for (const AlphaUse alpha : {AlphaUse::cutout, AlphaUse::blend}) {
            const Pixels result = seen(disc, {.alpha = alpha}, codec, 32);
            int darkest = 255;
            for (std::size_t at = 0; at < result.rgba.size(); at += 4)
                darkest = std::min<int>(darkest, result.rgba[at]);
            EXPECT_GT(darkest, 225);
        }
    }
}

TEST(TextureTiers, PaletteGainsNoColourThoughItsCellsStraddleTexels) {
    std::set<Rgba> colors;
    for (int cell = 0; cell < 35; ++cell) colors.insert(palette_color(cell));
    for (const ImageCodec codec : {ImageCodec::webp, ImageCodec::avif, ImageCodec::core}) {
        for (const int side : {200, 32}) {
            const Pixels result = seen(palette_picture(300, 300, 7, 5), {}, codec, side);
            std::set<Rgba> found;
            for (int i = 0; i < side * side; ++i) found.insert(texel_at(result, i % side, i / side));
            EXPECT_EQ(found, colors);
        }
    }
}

TEST(TextureTiers, PaletteCellsKeepTheirColourUnderAutomaticKtx2) {
    struct Case {
        int width, height, columns, rows, side;
    };
    for (const auto [width, height, columns, rows, side] :
         {Case{256, 256, 8, 8, 32}, Case{256, 256, 16, 16, 32}, Case{300, 300, 7, 5, 128}, Case{8, 8, 8, 8, 128},
          Case{16, 1, 16, 1, 128}, Case{3, 1, 3, 1, 128}}) {
        for (const bool nearest : {false, true}) {
            const Pixels result =
                seen(palette_picture(width, height, columns, rows), {.nearest = nearest}, ImageCodec::ktx2_auto, side);
            for (int cell = 0; cell < columns * rows; ++cell) {
                const int x = ((2 * (cell % columns)) + 1) * result.width / (2 * columns);
                const int y = ((2 * (cell / columns)) + 1) * result.height / (2 * rows);
                ASSERT_LE(color_distance(texel_at(result, x, y), palette_color(cell)), 4) << width << " " << columns;
            }
        }
    }
}

TEST(TextureTiers, FineCheckerStillAveragesToGrey) {
    const Pixels checker = paint(32, 32, [](int x, int y) {
        const int value = (x + y) % 2 * 255;
        return Rgba{value, value, value, 255};
    });
    EXPECT_EQ(texel_at(seen(checker, {}, ImageCodec::core, 8), 3, 3), (Rgba{188, 188, 188, 255}));
}

TEST(TextureTiers, SourceThatAlreadySuitsIsNotEncodedAgain) {
    for (const ImageCodec codec : every_codec) {
        const Blob first = tier_of(photo_picture(48, 48), {}, codec);
        EXPECT_EQ(tier_of(first, {}, codec, 64).view().data(), first.view().data());
        EXPECT_EQ(read_image_header(tier_of(first, {}, codec, 24).view()).width, 24);
    }
}

TEST(TextureTiers, Ktx2WithWrongTagsCodecOrMipsIsEncodedAgain) {
    const Pixels rendering = photo_picture(48, 48);
    const Blob etc1s = tier_of(rendering, {}, ImageCodec::ktx2_etc1s);
    EXPECT_EQ(tags_of(tier_of(etc1s, as_data, ImageCodec::ktx2_etc1s, 64)), etc1s_linear);
    EXPECT_EQ(tags_of(tier_of(etc1s, {}, ImageCodec::ktx2_uastc, 64)), uastc_srgb);
    const Blob one_level(encode_etc1s_ktx2(std::array{&rendering}, true));
    EXPECT_EQ(shape_of(tier_of(one_level, {}, ImageCodec::ktx2_auto, 64)), (Shape{48, 48, 6}));
}

TEST(TextureTiers, CoreIsJpegOnlyForAJpegSource) {
    const Pixels rendering = photo_picture(48, 48);
    EXPECT_EQ(file_kind(tier_of(Blob(encode_jpeg(rendering, {})), {}, ImageCodec::core, 24).view()), FileKind::jpeg);
    EXPECT_EQ(file_kind(tier_of(tier_of(rendering, {}, ImageCodec::webp), {}, ImageCodec::core, 64).view()),
              FileKind::png);
}

TEST(TextureTiers, DamagedSourceIsRefusedEvenWhenItFits) {
    const Blob whole(encode_png(photo_picture(16, 16)));
    EXPECT_THROW(tier_of(whole.slice(0, whole.size() - 20), {}, ImageCodec::core, 64), Error);
}

TEST(TextureTiers, BytesDependOnNeitherThreadsNorOtherTiers) {
    const Blob source(encode_png(photo_picture(150, 100)));
    for (const ImageCodec codec : every_codec) {
        std::vector<Blob> tiers;
        with_threads(4, [&] { tiers = encode_texture_tiers(source, {}, codec, std::array{128, 64}); });
        with_threads(1, [&] {
            EXPECT_TRUE(std::ranges::equal(tier_of(source, {}, codec, 128).view(), tiers[0].view()));
            EXPECT_TRUE(std::ranges::equal(tier_of(source, {}, codec, 64).view(), tiers[1].view()));
        });
    }
}

}  // namespace
}  // namespace shipshape::test
