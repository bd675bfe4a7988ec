#include "texture/resample.h"

#include <gtest/gtest.h>

#include "support/pictures.h"

namespace shipshape::test {
namespace {

Rgba mean_of(const Rgba& a, const Rgba& b, const ImageUse& use) {
    return texel_at(resample(paint(2, 1, [&](int x, int) { return x == 0 ? a : b; }), {1, 1}, {use}), 0, 0);
}

TEST(TextureResample, ColourAveragesInLinearLight) {
    EXPECT_EQ(mean_of({0, 0, 0, 255}, {255, 255, 255, 255}, {}), (Rgba{188, 188, 188, 255}));
}

TEST(TextureResample, DataAveragesAsNumbers) {
    EXPECT_EQ(mean_of({0, 10, 50, 255}, {200, 20, 250, 255}, {.role = TextureRole::data}), (Rgba{100, 15, 150, 255}));
}

TEST(TextureResample, NormalsAverageToAUnitVector) {
    const ImageUse normal{.role = TextureRole::normal};
    EXPECT_LE(color_distance(mean_of({255, 128, 128, 255}, {128, 128, 255, 255}, normal), {218, 128, 218, 255}), 1);
    EXPECT_EQ(mean_of({255, 128, 128, 255}, {0, 127, 127, 255}, normal), (Rgba{128, 128, 255, 255}));
}

TEST(TextureResample, CoverageWeighsColourAndDataAlphaDoesNot) {
    EXPECT_EQ(mean_of({255, 255, 0, 200}, {0, 0, 0, 0}, {.alpha = AlphaUse::blend}), (Rgba{255, 255, 0, 100}));
    EXPECT_EQ(mean_of({255, 255, 0, 200}, {0, 0, 0, 0}, {.alpha = AlphaUse::data}), (Rgba{188, 188, 0, 100}));
}

TEST(TextureResample, EveryFlatValueComesBackAsItself) {
    for (int value = 0; value < 256; ++value) {
        const Rgba flat{value, value, value, value};
        const Pixels pixels = paint(7, 5, [&](int, int) { return flat; });
        ASSERT_EQ(texel_at(resample(pixels, {4, 8}, {{.alpha = AlphaUse::blend}}), 1, 2), flat);
    }
}

TEST(TextureResample, OnlyARepeatingTextureReadsAcrossItsEdge) {
    const Pixels halves = paint(7, 1, [](int x, int) { return Rgba{x < 4 ? 0 : 255, 0, 0, 255}; });
    EXPECT_GT(texel_at(resample(halves, {8, 1}, {{.repeats = true}}), 0, 0)[0], 0);
    EXPECT_EQ(texel_at(resample(halves, {8, 1}, {{.repeats = false}}), 0, 0)[0], 0);
}

}  // namespace
}  // namespace shipshape::test
