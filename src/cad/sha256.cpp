#include "cad/sha256.h"

#include <array>

#include <fmt/ranges.h>
#include <mbedtls/sha256.h>

namespace shipshape {

std::string sha256(ByteView bytes) {
    std::array<unsigned char, 32> digest{};
    mbedtls_sha256(bytes.data(), bytes.size(), digest.data(), 0);
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace shipshape
