// A four-wide tree over Morton codes: Lauterbach et al. 2009, "Fast BVH Construction on GPUs".
#include "geometry/bvh.h"

#include <algorithm>
#include <numeric>

namespace shipshape {
namespace {

/// Boxes are this much larger, so that rounding to floats never hides a triangle that ties.
constexpr float float_slack = 3e-7F;
constexpr std::uint32_t no_hit = ~0U;

bool is_before(const SurfaceHit& a, const SurfaceHit& b) {
    return std::tie(a.distance, a.triangle) < std::tie(b.distance, b.triangle);
}

/// For each triangle, the Morton code of its centre and then its index, sorted.
std::vector<std::uint64_t> morton_order(const std::vector<Float4>& points, const std::vector<Triangle>& triangles) {
    constexpr int bits = 10;
    std::vector<std::uint64_t> keys;
    keys.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles) {
        const Float4 center = saturate(((points[a] + points[b] + points[c]) / 3) + 0.5F);
        Int4 cell = __builtin_convertvector(center * ((1 << bits) - 1), Int4);
        cell = (cell | (cell << 16)) & 0x030000FF;
        cell = (cell | (cell << 8)) & 0x0300F00F;
        cell = (cell | (cell << 4)) & 0x030C30C3;
        cell = (cell | (cell << 2)) & 0x09249249;
        keys.push_back((static_cast<std::uint64_t>((cell[0] << 2) | (cell[1] << 1) | cell[2]) << 32) | keys.size());
    }
    if (keys.size() < 256) {
        std::ranges::sort(keys);
        return keys;
    }
    std::vector<std::uint64_t> sorted(keys.size());
    for (int shift = 32; shift < 32 + (3 * bits); shift += bits) {
        const auto digit = [&](std::uint64_t key) { return (key >> shift) & ((1 << bits) - 1); };
        std::array<std::uint32_t, 1 << bits> starts{};
        for (const std::uint64_t key : keys) ++starts[digit(key)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const std::uint64_t key : keys) sorted[starts[digit(key)]++] = key;
        keys.swap(sorted);
    }
    return keys;
}

/// Where the highest bit in which the codes differ changes; the middle if they are all one, or too few to matter.
std::size_t split_place(std::span<const std::uint64_t> keys) {
    const std::uint64_t bit = std::bit_floor(keys.front() ^ keys.back());
    if (bit >> 32 == 0 || keys.size() <= 4) return keys.size() / 2;
    return std::ranges::partition_point(keys, [&](std::uint64_t key) { return (key & bit) == 0; }) - keys.begin();
}

/// Negative for a miss. Each edge gives the same number for both its triangles, so no ray passes between them.
double distance_along(const std::array<Vec3, 3>& corners, const Vec3& from, const Vec3& direction) {
    const Vec3 a = corners[0] - from;
    const Vec3 b = corners[1] - from;
    const Vec3 c = corners[2] - from;
    const Vec3 weights(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
    if ((weights.minCoeff() < 0 && weights.maxCoeff() > 0) || weights.sum() == 0) return -1;
    return weights.dot(Vec3(a.dot(direction), b.dot(direction), c.dot(direction))) / weights.sum();
}

}  // namespace

Float4 Bvh::to_tree(const Vec3& point) const {
    return min(max(to_lanes(Vec3((point - center_) * scale_)), splat(-1e15F)), splat(1e15F));
}

std::int32_t Bvh::add_node(std::span<const std::uint64_t> keys) const {
    std::array<std::span<const std::uint64_t>, 4> parts{keys};
    for (std::size_t count = 1; count < std::min(parts.size(), keys.size()); ++count) {
        auto& largest = *std::ranges::max_element(parts, {}, [](const auto& part) { return part.size(); });
        const std::size_t cut = split_place(largest);
        parts[count] = largest.subspan(cut);
        largest = largest.first(cut);
    }
    const std::size_t node = nodes_.size();
    nodes_.emplace_back();
    for (std::size_t i = 0; i < parts.size() && !parts[i].empty(); ++i) {
        const std::int32_t child = parts[i].size() == 1 ? ~static_cast<std::int32_t>(parts[i][0]) : add_node(parts[i]);
        nodes_[node].children[i] = child;
    }
    return static_cast<std::int32_t>(node);
}

void Bvh::fit_boxes(const std::vector<Float4>& points) const {
    std::vector<std::array<Float4, 2>> boxes(nodes_.size());
    for (std::size_t index = nodes_.size(); index-- > 0;) {
        Node& node = nodes_[index];
        std::array<Float4, 4> lows{};
        std::array<Float4, 4> highs{};
        for (std::size_t i = 0; i < 4; ++i) {
            const std::int32_t child = node.children[i];
            if (child < 0) {
                const auto [a, b, c] = surface_.triangles[~child];
                lows[i] = min(min(points[a], points[b]), points[c]) - float_slack;
                highs[i] = max(max(points[a], points[b]), points[c]) + float_slack;
            } else {
                lows[i] = child > 0 ? boxes[child][0] : splat(1e18F);
                highs[i] = child > 0 ? boxes[child][1] : splat(-1e18F);
            }
        }
        boxes[index] = {min(min(lows[0], lows[1]), min(lows[2], lows[3])),
                        max(max(highs[0], highs[1]), max(highs[2], highs[3]))};
        std::copy_n(transposed(lows.data()).begin(), 3, node.low.begin());
        std::copy_n(transposed(highs.data()).begin(), 3, node.high.begin());
    }
}

void Bvh::build() const {
    std::call_once(built_, [this] {
        Box bounds;
        for (const Vec3& point : surface_.points) bounds.extend(point);
        center_ = bounds.center();
        scale_ = diagonal(bounds) > 1e-100 ? 1 / diagonal(bounds) : 1;
        std::vector<Float4> points;
        points.reserve(surface_.points.size());
        for (const Vec3& point : surface_.points) points.push_back(to_tree(point));
        if (other_pose_ != nullptr) {
            other_pose_->build();
            nodes_ = other_pose_->nodes_;
        } else {
            nodes_.reserve(surface_.triangles.size() / 2);
            add_node(morton_order(points, surface_.triangles));
        }
        fit_boxes(points);
    });
}

/// Visits the triangles whose boxes' gaps are within `reach`, which a visit may shorten, the nearest boxes first.
void Bvh::walk(const auto& gaps_of, const double& reach, bool is_squared, const auto& visit) const {
    struct Pending {
        float gap;
        std::int32_t child;
    };
    const auto limit_of = [&] {
        const auto length = static_cast<float>(std::min((reach * scale_ * 1.00001) + float_slack, 1e17));
        return is_squared ? length * length : length;
    };
    // A path down halves either the 30 bits of a code or the triangles that share one.
    std::array<Pending, 3 * 64> stack;
    stack[0] = {0, 0};
    float limit = limit_of();
    for (std::size_t size = 1; size > 0;) {
        const auto [gap, child] = stack[--size];
        if (gap > limit) continue;
        if (child < 0) {
            visit(static_cast<std::uint32_t>(~child));
            limit = limit_of();
            continue;
        }
        const Node& node = nodes_[child];
        const Float4 gaps = gaps_of(node);
        for (std::size_t i = 0, first = size; i < 4; ++i) {
            if (gaps[i] > limit || node.children[i] == 0) continue;
            std::size_t place = size++;
            for (; place > first && stack[place - 1].gap < gaps[i]; --place) stack[place] = stack[place - 1];
            stack[place] = {gaps[i], node.children[i]};
        }
    }
}

void Bvh::visit_near(const Vec3& point, const double& reach, const auto& visit) const {
    build();
    const Float4 at = to_tree(point);
    const auto gaps_of = [&](const Node& node) {
        Float4 squared{};
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 outside = max(max(node.low[axis] - at[axis], at[axis] - node.high[axis]), Float4{});
            squared += outside * outside;
        }
        return squared;
    };
    walk(gaps_of, reach, true,
         [&](std::uint32_t triangle) { visit({triangle, distance_to_triangle(surface_, triangle, point)}); });
}

void Bvh::visit_crossed(const Vec3& from, const Vec3& direction, const double& reach, const auto& visit) const {
    build();
    const Float4 at = to_tree(from);
    const Float4 along = to_lanes(direction);
    const Float4 per_step = 1 / (along * along > 1e-24F ? along : splat(1e-12F));
    const auto gaps_of = [&](const Node& node) {
        Float4 enters{};
        Float4 leaves = splat(1e30F);
        for (int axis = 0; axis < 3; ++axis) {
            const Float4 to_low = (node.low[axis] - at[axis]) * per_step[axis];
            const Float4 to_high = (node.high[axis] - at[axis]) * per_step[axis];
            enters = max(enters, min(to_low, to_high));
            leaves = min(leaves, max(to_low, to_high));
        }
        return enters <= leaves * 1.00001F ? enters : splat(1e30F);
    };
    walk(gaps_of, reach, false, [&](std::uint32_t triangle) {
        const double distance = distance_along(surface_.corners(triangle), from, direction);
        if (distance >= 0 && distance <= reach) visit({triangle, distance});
    });
}

SurfaceHit Bvh::nearest(const Vec3& point, std::uint32_t guess) const {
    SurfaceHit best{guess, distance_to_triangle(surface_, guess, point)};
    visit_near(point, best.distance, [&](const SurfaceHit& hit) { best = std::min(best, hit, is_before); });
    return best;
}

std::optional<SurfaceHit> Bvh::nearest(const Vec3& point, double reach, const Filter& accepts) const {
    SurfaceHit best{no_hit, reach};
    visit_near(point, best.distance, [&](const SurfaceHit& hit) {
        if (is_before(hit, best) && accepts(hit.triangle)) best = hit;
    });
    return best.triangle == no_hit ? std::nullopt : std::optional(best);
}

std::vector<SurfaceHit> Bvh::crossings(const Vec3& from, const Vec3& direction, double reach) const {
    std::vector<SurfaceHit> found;
    visit_crossed(from, direction, reach, [&](const SurfaceHit& hit) { found.push_back(hit); });
    std::ranges::sort(found, is_before);
    return found;
}

std::optional<SurfaceHit> Bvh::first_crossing(const Vec3& from, const Vec3& direction, double reach,
                                              const Filter& accepts) const {
    SurfaceHit best{no_hit, reach};
    visit_crossed(from, direction, best.distance, [&](const SurfaceHit& hit) {
        if (is_before(hit, best) && accepts(hit.triangle)) best = hit;
    });
    return best.triangle == no_hit ? std::nullopt : std::optional(best);
}

}  // namespace shipshape
