#include "base/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace shipshape {
namespace {

std::string hex_of(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string content_hash(ByteView bytes) {
    return hex_of(XXH3_128bits(bytes.data(), bytes.size()));
}

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
    if (!state_) throw std::bad_alloc();
    XXH3_128bits_reset(state_.get());
}

Hasher& Hasher::add(ByteView bytes) {
    const std::uint64_t length = bytes.size();
    XXH3_128bits_update(state_.get(), &length, sizeof length);
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
    return *this;
}

std::string Hasher::hex() const {
    return hex_of(XXH3_128bits_digest(state_.get()));
}

}  // namespace shipshape
