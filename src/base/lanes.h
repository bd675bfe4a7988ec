#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/algebra.h"

namespace shipshape {

/// Four numbers in one register, as GCC and Clang spell it: a colour, a vector, or one value of four samples.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 splat(float value) {
    return Float4{value, value, value, value};
}

inline Float4 to_lanes(const Eigen::Vector3f& vector) {
    return Float4{vector.x(), vector.y(), vector.z(), 0};
}

inline Float4 to_lanes(const Vec3& vector) {
    return to_lanes(Eigen::Vector3f(vector.cast<float>()));
}

inline Vec3 to_vec3(Float4 lanes) {
    return {lanes[0], lanes[1], lanes[2]};
}

/// Gives `b` where `a` is not a number.
inline Float4 min(Float4 a, Float4 b) {
    return a < b ? a : b;
}

inline Float4 max(Float4 a, Float4 b) {
    return a > b ? a : b;
}

inline Float4 saturate(Float4 lanes) {
    return min(max(lanes, Float4{}), splat(1));
}

inline Float4 sqrt(Float4 lanes) {
    return Float4{std::sqrt(lanes[0]), std::sqrt(lanes[1]), std::sqrt(lanes[2]), std::sqrt(lanes[3])};
}

/// Of the first three lanes.
inline float dot(Float4 a, Float4 b) {
    const Float4 products = a * b;
    return products[0] + products[1] + products[2];
}

inline Float4 cross(Float4 a, Float4 b) {
    const auto turned = [](Float4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
    return turned((a * turned(b)) - (turned(a) * b));
}

/// Rows become columns.
inline std::array<Float4, 4> transposed(const Float4* rows) {
    const Float4 a = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    const Float4 b = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    const Float4 c = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    const Float4 d = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    return {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
            __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
}

/// Zero stays zero.
inline Float4 normalized(Float4 vector) {
    return vector * (1 / std::sqrt(dot(vector, vector) + 1e-37F));
}

/// Four bytes, each from 0 to 255.
inline Float4 unpack_bytes(const std::uint8_t* bytes) {
    using Byte16 = std::uint8_t __attribute__((vector_size(16)));
    Int4 word{};
    std::int32_t first = 0;
    std::memcpy(&first, bytes, 4);
    word[0] = first;
    const Byte16 spread = __builtin_shufflevector(std::bit_cast<Byte16>(word), Byte16{}, 0, 17, 18, 19, 1, 21, 22, 23,
                                                  2, 25, 26, 27, 3, 29, 30, 31);
    return __builtin_convertvector(std::bit_cast<Int4>(spread), Float4);
}

/// Rounds each lane, which runs from 0 to 255.
inline void pack_bytes(Float4 lanes, std::uint8_t* bytes) {
    using Byte16 = std::uint8_t __attribute__((vector_size(16)));
    const auto words = std::bit_cast<Byte16>(__builtin_convertvector(lanes + 0.5F, Int4));
    const Byte16 packed = __builtin_shufflevector(words, words, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12);
    std::memcpy(bytes, &packed, 4);
}

/// Within 0.005, for a positive number, and the same on every system.
inline float rough_log2(float value) {
    const auto bits = std::bit_cast<std::int32_t>(value);
    const float mantissa = std::bit_cast<float>((bits & 0x7FFFFF) | 0x3F800000) - 1;
    return static_cast<float>((bits >> 23) - 127) + mantissa + (0.3466F * mantissa * (1 - mantissa));
}

}  // namespace shipshape
