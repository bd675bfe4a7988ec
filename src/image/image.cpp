#include "image/image.h"

#include "base/error.h"
#include "image/avif.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/ktx2.h"
#include "image/png.h"
#include "image/webp.h"

namespace shipshape {
namespace {

struct Reader {
    ImageHeader (*header)(ByteView);
    void (*check)(ByteView);
    Pixels (*decode)(ByteView);
};

Reader reader_for(ByteView bytes) {
    switch (file_kind(bytes)) {
        case FileKind::png: return {read_png_header, check_png, decode_png};
        case FileKind::jpeg: return {read_jpeg_header, check_jpeg, decode_jpeg};
        case FileKind::webp: return {read_webp_header, check_webp, decode_webp};
        case FileKind::avif: return {read_avif_header, check_avif, decode_avif};
        case FileKind::ktx2: return {read_ktx2_header, check_ktx2, decode_ktx2};
        case FileKind::empty: fail("is empty (0 bytes)", "download or export it again");
        case FileKind::lfs_pointer: fail("is a Git LFS pointer, not the image that it stands for", "git lfs pull");
        case FileKind::html: fail("is an HTML page, not an image", "download it again from the raw link");
        default: fail("is not a PNG, JPEG, WebP, AVIF or KTX2 image", "save it as PNG or JPEG");
    }
}

}  // namespace

Pixels blank_pixels(int width, int height) {
    return {width, height, Bytes(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4)};
}

bool is_opaque(const Pixels& pixels) {
    for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) {
        if (pixels.rgba[i] != 255) return false;
    }
    return true;
}

ImageHeader read_image_header(ByteView bytes) {
    return reader_for(bytes).header(bytes);
}

void check_image(ByteView bytes) {
    reader_for(bytes).check(bytes);
}

Pixels decode_image(ByteView bytes) {
    return reader_for(bytes).decode(bytes);
}

}  // namespace shipshape
