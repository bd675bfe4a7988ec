#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace shipshape {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Immutable bytes that are cheap to copy and to slice: an image stays inside the file that it was read from.
class Blob {
public:
    Blob() = default;
    explicit Blob(Bytes bytes) : owner_(std::make_shared<const Bytes>(std::move(bytes))), view_(*owner_) {}

    [[nodiscard]] ByteView view() const { return view_; }
    [[nodiscard]] std::size_t size() const { return view_.size(); }

    /// The caller has checked the range.
    [[nodiscard]] Blob slice(std::size_t offset, std::size_t length) const {
        Blob part = *this;
        part.view_ = view_.subspan(offset, length);
        return part;
    }

private:
    std::shared_ptr<const Bytes> owner_;
    ByteView view_;
};

/// The memory of a string, vector or array of plain values.
template <std::ranges::contiguous_range Range>
ByteView bytes_of(const Range& values) {
    return {reinterpret_cast<const std::uint8_t*>(std::ranges::data(values)),
            std::ranges::size(values) * sizeof(std::ranges::range_value_t<Range>)};
}

inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Blob blob_of(std::string_view text) {
    return Blob(Bytes(text.begin(), text.end()));
}

/// The little-endian value at `offset`, which the caller has checked.
template <class T>
T load(ByteView bytes, std::size_t offset) {
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

inline void append(Bytes& bytes, ByteView more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

template <class T>
void append_value(Bytes& bytes, const T& value) {
    append(bytes, bytes_of(std::span(&value, 1)));
}

}  // namespace shipshape
