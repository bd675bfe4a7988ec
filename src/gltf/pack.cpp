#include "gltf/pack.h"

#include <cmath>
#include <limits>
#include <optional>

#include <meshoptimizer.h>

namespace shipshape {
namespace {

template <class Stored>
Packed pack_whole(const Stream& stream, Component component, bool normalized, bool aligned) {
    const std::size_t size = stream.width * sizeof(Stored);
    Packed packed{component, normalized, aligned ? (size + 3) / 4 * 4 : size};
    packed.bytes.resize(stream.count() * packed.stride);
    constexpr float top = std::numeric_limits<Stored>::max();
    for (std::size_t i = 0; i < stream.count(); ++i) {
        std::uint8_t* to = &packed.bytes[i * packed.stride];
        for (const float value : stream.at(i)) {
            const auto stored =
                static_cast<Stored>(std::lrint(std::clamp(normalized ? value * top : value, 0.0F, top)));
            std::memcpy(to, &stored, sizeof stored);
            to += sizeof stored;
        }
    }
    return packed;
}

/// Each value as a 24-bit mantissa and an 8-bit exponent. Empty unless that is exact for all of them.
std::optional<Packed> pack_grid(const Stream& stream) {
    constexpr double mantissa_limit = 1 << 23;
    constexpr int exponent_limit = 100;
    Packed packed{.stride = 4 * stream.width, .filter = "EXPONENTIAL"};
    packed.bytes.resize(4 * stream.values.size());
    const double per_step = std::ldexp(1.0, -stream.precision);
    for (std::size_t i = 0; i < stream.values.size(); ++i) {
        int exponent = stream.precision;
        double mantissa = stream.values[i] * per_step;
        for (; mantissa != std::rint(mantissa); --exponent) mantissa *= 2;
        if (std::abs(mantissa) >= mantissa_limit || std::abs(exponent) > exponent_limit) return std::nullopt;
        const std::uint32_t word = (static_cast<std::uint32_t>(static_cast<std::int32_t>(mantissa)) & 0xffffffU) |
                                   (static_cast<std::uint32_t>(exponent) << 24U);
        std::memcpy(&packed.bytes[4 * i], &word, 4);
    }
    return packed;
}

Packed pack_directions(const Stream& stream, int bits) {
    std::vector<float> wide(4 * stream.count());
    for (std::size_t i = 0; i < stream.count(); ++i) std::ranges::copy(stream.at(i), &wide[4 * i]);
    Packed packed{bits <= 8 ? Component::int8 : Component::int16, true, bits <= 8 ? 4U : 8U, "OCTAHEDRAL"};
    packed.bytes.resize(stream.count() * packed.stride);
    meshopt_encodeFilterOct(packed.bytes.data(), stream.count(), packed.stride, bits, wide.data());
    return packed;
}

Packed pack_quaternions(const Stream& stream) {
    Packed packed{Component::int16, true, 8, "QUATERNION", Bytes(8 * stream.count())};
    meshopt_encodeFilterQuat(packed.bytes.data(), stream.count(), 8, stream.precision, stream.values.data());
    return packed;
}

}  // namespace

Packed pack(const Stream& stream, bool compress, bool aligned) {
    const Storage storage = stream.storage;
    if (storage == Storage::unorm8 || storage == Storage::uint8) {
        return pack_whole<std::uint8_t>(stream, Component::uint8, storage == Storage::unorm8, aligned);
    }
    if (storage == Storage::unorm16 || storage == Storage::uint16) {
        return pack_whole<std::uint16_t>(stream, Component::uint16, storage == Storage::unorm16, aligned);
    }
    if (compress && storage == Storage::direction8) return pack_directions(stream, 8);
    if (compress && storage == Storage::direction16) return pack_directions(stream, 14);
    if (compress && storage == Storage::quaternion) return pack_quaternions(stream);
    if (compress && storage == Storage::grid) {
        if (std::optional<Packed> packed = pack_grid(stream)) return std::move(*packed);
    }
    const ByteView bytes = bytes_of(stream.values);
    return {.stride = 4 * stream.width, .bytes = Bytes(bytes.begin(), bytes.end())};
}

void round_directions(Stream& stream) {
    if (stream.storage != Storage::direction8) return;
    Packed packed = pack_directions(stream, 8);
    meshopt_decodeFilterOct(packed.bytes.data(), stream.count(), packed.stride);
    for (std::size_t i = 0; i < stream.count(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            stream.at(i)[axis] = static_cast<float>(load<std::int8_t>(packed.bytes, (4 * i) + axis)) / 127;
    }
}

}  // namespace shipshape
