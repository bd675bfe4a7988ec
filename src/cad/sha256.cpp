#include "cad/sha256.h"

#include <array>

#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace shipshape {

std::string sha256(ByteView bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(bytes.data(), bytes.size(), digest.data());
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace shipshape
