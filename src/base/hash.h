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
        return add(bytes_of(std::span(&value, 1)));
    }

    [[nodiscard]] std::string hex() const;

private:
    std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace shipshape
