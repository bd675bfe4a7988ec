#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"

struct XXH3_state_s;

namespace shipshape {

/// XXH3-128 of `bytes`, as 32 hex digits. It guards against accidents, not against forgery.
std::string content_hash(ByteView bytes);

/// Hashes a sequence of fields. Each is framed by its length, so ("ab", "c") differs from ("a", "bc").
class Hasher {
public:
    Hasher();
    Hasher& add(ByteView bytes);
    Hasher& add(std::string_view text) { return add(bytes_of(text)); }

    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    Hasher& add(T value) {
        // These, and so `std::size_t`, have 32 bits on some systems.
        using Wide = std::conditional_t<std::is_same_v<T, long> || std::is_same_v<T, unsigned long>, std::uint64_t, T>;
        const auto wide = static_cast<Wide>(value);
        return add(bytes_of(std::span(&wide, 1)));
    }

    [[nodiscard]] std::string hex() const;

private:
    std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace shipshape
