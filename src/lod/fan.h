#pragma once

#include "lod/samples.h"

namespace shipshape {

/// The place on a fan that is nearest to a sample.
struct FanMatch {
    std::size_t face = 0;  ///< In the order in which they were added.
    Float4 weights{};
    Float4 offset{};  ///< From the sample to that place.
    Float4 facing{};
    float squared_distance = std::numeric_limits<float>::max();
    bool is_inside = false;  ///< Not on an edge.
};

/// A few faces round a point, laid out so that four at a time are searched.
class Fan {
public:
    static constexpr std::size_t capacity = 32;

    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const std::vector<Float4>& positions, const Triangle& points) {
        for (int i = 0; i < 3; ++i) corners_[i][size_] = positions[points[i]];
        ++size_;
    }

    /// Call it once, after the last `add`.
    void finish();

    /// A face that turns its back on the sample counts as `back_penalty` further away, squared.
    [[nodiscard]] FanMatch nearest(const SourceSample& sample, float back_penalty) const;

private:
    using Vector4 = std::array<Float4, 4>;

    struct Block {
        Vector4 origin;
        Vector4 first;  ///< Edges from it.
        Vector4 second;
        Vector4 normal;
        Float4 first_squared;
        Float4 product;
        Float4 second_squared;
        Vector4 inverses;  ///< Of the three edges' squared lengths, and of the squared normal.
    };

    // Left unset, since most fans use few of them.
    std::array<std::array<Float4, capacity>, 3> corners_;
    std::array<Float4, capacity> normals_;
    std::array<Block, capacity / 4> blocks_;
    std::size_t size_ = 0;
};

}  // namespace shipshape
