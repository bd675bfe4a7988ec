#pragma once

#include <utility>

#include "render/scene.h"

namespace shipshape {

/// From model space to right, down and away, for a camera that is turned `yaw_deg` about Y from the front (toward +X)
/// and raised by `pitch_deg`.
Mat3 camera_axes(double yaw_deg, double pitch_deg);

/// An orthographic camera. The model's origin is at the corner of pixel (0, 0).
struct OrthoCamera {
    Mat3 axes;  ///< As `camera_axes` gives them.
    double pixels_per_m = 1;
};

/// Of the vertices, in pixels: right, down and away.
Box screen_bounds(const PosedVertices& posed, const OrthoCamera& camera);

/// Whole pixels of a camera's picture.
struct PixelRect {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

/// Vertices are put on a grid this much finer than the samples, so that neighbouring triangles leave no gap.
constexpr int subsample_bits = 8;
constexpr std::int64_t subsample_grid = 1 << subsample_bits;

constexpr std::uint32_t no_triangle = ~0U;

/// On that grid, where a sample is at a whole multiple of `subsample_grid`. Depth is in pixels.
struct ScreenVertex {
    std::int32_t x = 0;
    std::int32_t y = 0;
    float depth = 0;
};

std::vector<ScreenVertex> project(const PosedVertices& posed, const OrthoCamera& camera, const PixelRect& window,
                                  int samples_across);

/// Twice the area of a triangle. Counter-clockwise is negative, with y down.
inline std::int64_t edge_function(const ScreenVertex& a, const ScreenVertex& b, std::int64_t x, std::int64_t y) {
    return ((std::int64_t{b.x} - a.x) * (y - a.y)) - ((std::int64_t{b.y} - a.y) * (x - a.x));
}

/// Whether a triangle lies between two rows or two columns of samples, as most of a dense mesh's do.
inline bool is_between_samples(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    const auto spans = [](std::int32_t first, std::int32_t second, std::int32_t third) {
        const std::int32_t low = std::min({first, second, third}) - 1;
        return static_cast<std::uint32_t>(low ^ std::max({first, second, third}));
    };
    return std::min(spans(a.x, b.x, c.x), spans(a.y, b.y, c.y)) < subsample_grid;
}

/// Calls `visit(x, y, sample, depth)` where a triangle with some area is nearer than `depths`, which has rows of
/// `width`. A sample on an edge that two triangles share goes to one of them (Pineda 1988).
template <class Visit>
void cover(std::array<ScreenVertex, 3> corners, int width, std::span<const float> depths, const Visit& visit) {
    auto& [a, b, c] = corners;
    constexpr int almost = subsample_grid - 1;
    const int left = std::max((std::min({a.x, b.x, c.x}) + almost) >> subsample_bits, 0);
    const int right = std::min(std::max({a.x, b.x, c.x}) >> subsample_bits, width - 1);
    const int top = std::max((std::min({a.y, b.y, c.y}) + almost) >> subsample_bits, 0);
    int bottom = std::max({a.y, b.y, c.y}) >> subsample_bits;
    if (left > right || top > bottom) return;
    if (static_cast<std::size_t>(bottom) * width >= depths.size()) bottom = static_cast<int>(depths.size() / width) - 1;
    if (edge_function(a, b, c.x, c.y) < 0) std::swap(b, c);
    const float per_area = 1 / static_cast<float>(edge_function(a, b, c.x, c.y));
    const float toward_b = (b.depth - a.depth) * per_area;
    const float toward_c = (c.depth - a.depth) * per_area;
    /// How far inside one edge a sample is, and how that changes from sample to sample.
    struct EdgeWalk {
        std::int64_t inside;
        std::int64_t across;
        std::int64_t down;
    };
    const auto edge = [&](const ScreenVertex& from, const ScreenVertex& to) {
        const bool owns_ties = to.y < from.y || (to.y == from.y && to.x > from.x);
        return EdgeWalk{edge_function(from, to, left * subsample_grid, top * subsample_grid) - (owns_ties ? 0 : 1),
                        (std::int64_t{from.y} - to.y) * subsample_grid, (std::int64_t{to.x} - from.x) * subsample_grid};
    };
    EdgeWalk facing_a = edge(b, c);
    EdgeWalk facing_b = edge(c, a);
    EdgeWalk facing_c = edge(a, b);
    for (int y = top; y <= bottom; ++y) {
        std::int64_t of_a = std::exchange(facing_a.inside, facing_a.inside + facing_a.down);
        std::int64_t of_b = std::exchange(facing_b.inside, facing_b.inside + facing_b.down);
        std::int64_t of_c = std::exchange(facing_c.inside, facing_c.inside + facing_c.down);
        int x = left;
        const auto step = [&] {
            of_a += facing_a.across;
            of_b += facing_b.across;
            of_c += facing_c.across;
        };
        for (; x <= right && (of_a | of_b | of_c) < 0; ++x) step();
        for (; x <= right && (of_a | of_b | of_c) >= 0; ++x, step()) {
            const float depth = a.depth + (toward_b * static_cast<float>(of_b)) + (toward_c * static_cast<float>(of_c));
            const std::size_t sample = (static_cast<std::size_t>(y) * width) + x;
            if (depth < depths[sample]) visit(x, y, sample, depth);
        }
    }
}

}  // namespace shipshape
