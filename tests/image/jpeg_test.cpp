#include "image/jpeg.h"

#include <gmock/gmock.h>
#include <turbojpeg.h>

#include "base/error.h"
#include "support/pictures.h"

namespace shipshape::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Bytes progressive_jpeg(const Pixels& pixels, int subsampling, int format = TJPF_RGBA) {
    tjhandle codec = tj3Init(TJINIT_COMPRESS);
    tj3Set(codec, TJPARAM_QUALITY, 95);
    tj3Set(codec, TJPARAM_SUBSAMP, subsampling);
    tj3Set(codec, TJPARAM_PROGRESSIVE, 1);
    unsigned char* data = nullptr;
    std::size_t size = 0;
    tj3Compress8(codec, pixels.rgba.data(), pixels.width, 0, pixels.height, format, &data, &size);
    Bytes file(data, data + size);
    tj3Free(data);
    tj3Destroy(codec);
    return file;
}

TEST(Jpeg, ProgressiveIsRead) {
    const Pixels rendering = photo_picture(37, 21);
    EXPECT_GT(psnr_db(decode_image(progressive_jpeg(rendering, TJSAMP_444)), rendering), 38);
}

TEST(Jpeg, GreyFillsThreeChannels) {
    const Pixels grey = paint(9, 9, [](int, int) { return Rgba{77, 77, 77, 255}; });
    EXPECT_EQ(decode_image(progressive_jpeg(grey, TJSAMP_GRAY)).rgba, grey.rgba);
}

TEST(Jpeg, CmykIsRefusedByName) {
    const Bytes file = progressive_jpeg(photo_picture(8, 8), TJSAMP_444, TJPF_CMYK);
    EXPECT_THAT([&] { decode_image(file); }, ThrowsMessage<Error>(HasSubstr("CMYK")));
}

TEST(Jpeg, StrayBytesBetweenSegmentsAndAfterTheEndAreForgiven) {
    const Bytes clean = encode_jpeg(photo_picture(16, 16), {});
    Bytes file = clean;
    file.insert(file.begin() + static_cast<std::ptrdiff_t>(text_of(file).find("\xFF\xDB")), {1, 2, 3});
    append(file, Bytes{4, 5, 6});
    EXPECT_EQ(decode_image(file).rgba, decode_image(clean).rgba);
}

TEST(Jpeg, ScanCutShortIsDamageThoughTheEndMarkerIsThere) {
    Bytes file = encode_jpeg(photo_picture(64, 64), {});
    file.erase(file.end() - 200, file.end() - 2);
    EXPECT_THAT([&] { decode_image(file); }, ThrowsMessage<Error>(HasSubstr("is damaged")));
}

TEST(Jpeg, HugeHeaderIsRefusedBeforeDecoding) {
    Bytes file = encode_jpeg(photo_picture(8, 8), {});
    const std::size_t size = text_of(file).find("\xFF\xC0") + 5;
    file[size] = file[size + 2] = 0x1E;
    EXPECT_THAT([&] { check_image(file); }, ThrowsMessage<Error>(HasSubstr("too little data")));
    file[size] = file[size + 2] = 0xEA;
    EXPECT_THAT([&] { read_image_header(file); }, ThrowsMessage<Error>(HasSubstr("limit 16,384")));
}

}  // namespace
}  // namespace shipshape::test
