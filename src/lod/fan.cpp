#include "lod/fan.h"

namespace shipshape {
namespace {

/// Of four pairs of vectors.
inline Float4 dot4(const std::array<Float4, 4>& a, const std::array<Float4, 4>& b) {
    return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

}  // namespace

void Fan::finish() {
    for (std::size_t i = size_; i % 4 != 0; ++i) {
        for (auto& corner : corners_) corner[i] = corner[0];
    }
    for (std::size_t first = 0; first < size_; first += 4) {
        Vector4 to_second;
        Vector4 to_third;
        for (std::size_t i = 0; i < 4; ++i) {
            to_second[i] = corners_[1][first + i] - corners_[0][first + i];
            to_third[i] = corners_[2][first + i] - corners_[0][first + i];
            normals_[first + i] = normalized(cross(to_second[i], to_third[i]));
        }
        Block& block = blocks_[first / 4];
        block.origin = transposed(&corners_[0][first]);
        block.first = transposed(to_second.data());
        block.second = transposed(to_third.data());
        block.normal = transposed(&normals_[first]);
        const Float4 a = block.first_squared = dot4(block.first, block.first);
        const Float4 b = block.product = dot4(block.first, block.second);
        const Float4 c = block.second_squared = dot4(block.second, block.second);
        block.inverses = {a, c, a - (2 * b) + c, (a * c) - (b * b)};
        for (Float4& value : block.inverses) value = 1 / max(value, splat(1e-36F));
    }
}

FanMatch Fan::nearest(const SourceSample& sample, float back_penalty) const {
    Float4 least = splat(std::numeric_limits<float>::max());
    Float4 best_u{};
    Float4 best_v{};
    Int4 best_face{};
    Int4 best_inside{};
    const Vector4 facing{splat(sample.facing[0]), splat(sample.facing[1]), splat(sample.facing[2])};
    for (std::size_t first = 0; first < size_; first += 4) {
        const Block& block = blocks_[first / 4];
        const Vector4 to{sample.position[0] - block.origin[0], sample.position[1] - block.origin[1],
                         sample.position[2] - block.origin[2]};
        const Float4 along_first = dot4(to, block.first);
        const Float4 along_second = dot4(to, block.second);
        // The squared distance, less that to the origin.
        const auto nearness = [&](Float4 u, Float4 v) {
            return (u * ((u * block.first_squared) + (2 * ((v * block.product) - along_first)))) +
                   (v * ((v * block.second_squared) - (2 * along_second)));
        };
        Float4 u = saturate(along_first * block.inverses[0]);
        Float4 v{};
        Float4 distance = nearness(u, v);
        const auto consider = [&](Float4 other_u, Float4 other_v, Int4 is_sure) {
            const Float4 other = nearness(other_u, other_v);
            const Int4 wins = is_sure | (other < distance);
            u = wins ? other_u : u;
            v = wins ? other_v : v;
            distance = wins ? other : distance;
        };
        consider(Float4{}, saturate(along_second * block.inverses[1]), Int4{});
        const Float4 share =
            saturate((along_second - along_first + block.first_squared - block.product) * block.inverses[2]);
        consider(1 - share, share, Int4{});
        const Float4 flat_u =
            ((block.second_squared * along_first) - (block.product * along_second)) * block.inverses[3];
        const Float4 flat_v =
            ((block.first_squared * along_second) - (block.product * along_first)) * block.inverses[3];
        const Int4 is_inside = (flat_u > 0) & (flat_v > 0) & (flat_u + flat_v < 1);
        consider(is_inside ? flat_u : u, is_inside ? flat_v : v, is_inside);

        distance += dot4(to, to) + (dot4(facing, block.normal) < 0 ? splat(back_penalty) : Float4{});
        const Int4 faces = static_cast<std::int32_t>(first) + Int4{0, 1, 2, 3};
        const Int4 wins = (distance < least) & (faces < static_cast<std::int32_t>(size_));
        least = wins ? distance : least;
        best_u = wins ? u : best_u;
        best_v = wins ? v : best_v;
        best_face = wins ? faces : best_face;
        best_inside = wins ? is_inside : best_inside;
    }
    if (size_ == 0) return {};
    int lane = 0;
    for (int i = 1; i < 4; ++i) lane = least[i] < least[lane] ? i : lane;
    const auto face = static_cast<std::size_t>(best_face[lane]);
    const Float4 weights{1 - best_u[lane] - best_v[lane], best_u[lane], best_v[lane], 0};
    const Float4 origin = corners_[0][face];
    const Float4 offset = (origin - sample.position) + ((corners_[1][face] - origin) * weights[1]) +
                          ((corners_[2][face] - origin) * weights[2]);
    return {face, weights, offset, normals_[face], dot(offset, offset), best_inside[lane] != 0};
}

}  // namespace shipshape
