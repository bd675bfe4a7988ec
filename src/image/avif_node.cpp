#include "base/error.h"
#include "image/avif.h"

namespace shipshape {
namespace {

[[noreturn]] void refuse_to_read_avif() {
    fail("is AVIF, which the npm package cannot read",
         "use the native shipshape program for your system, or save it as PNG");
}

}  // namespace

ImageHeader read_avif_header(ByteView /*bytes*/) {
    refuse_to_read_avif();
}

void check_avif(ByteView /*bytes*/) {
    refuse_to_read_avif();
}

Pixels decode_avif(ByteView /*bytes*/) {
    refuse_to_read_avif();
}

Bytes encode_avif(const Pixels& /*pixels*/, const AvifOptions& /*options*/) {
    fail("the npm package cannot write AVIF", "use --textures webp, or the native shipshape program for your system");
}

}  // namespace shipshape
