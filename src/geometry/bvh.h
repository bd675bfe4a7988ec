#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "base/lanes.h"
#include "geometry/surface.h"

namespace shipshape {

struct SurfaceHit {
    std::uint32_t triangle = 0;
    double distance = 0;
};

/// Nearest points and ray casts on a surface, which must outlive it and have a triangle. The tree is built on the
/// first query. Ties go to the lowest triangle, so answers do not depend on how the tree was built.
class Bvh {
public:
    /// `other_pose` has the same triangles, and must outlive this. Its tree is refitted, which is quicker than a new
    /// one.
    explicit Bvh(const Surface& surface, const Bvh* other_pose = nullptr)
        : surface_(surface), other_pose_(other_pose) {}

    [[nodiscard]] const Surface& surface() const { return surface_; }

    /// `guess` is any triangle; a near one makes the search short.
    [[nodiscard]] SurfaceHit nearest(const Vec3& point, std::uint32_t guess = 0) const;

    using Filter = std::function<bool(std::uint32_t triangle)>;

    /// Among the triangles within `reach` that `accepts`.
    [[nodiscard]] std::optional<SurfaceHit> nearest(const Vec3& point, double reach, const Filter& accepts) const;

    /// Every triangle that a ray of unit `direction` crosses within `reach`, nearest first.
    [[nodiscard]] std::vector<SurfaceHit> crossings(const Vec3& from, const Vec3& direction, double reach) const;

    /// The first of those that `accepts`.
    [[nodiscard]] std::optional<SurfaceHit> first_crossing(const Vec3& from, const Vec3& direction, double reach,
                                                           const Filter& accepts) const;

private:
    /// Four boxes, one to a lane. A child is a later node, the complement of a triangle, or 0 for none.
    struct Node {
        std::array<Float4, 3> low;
        std::array<Float4, 3> high;
        std::array<std::int32_t, 4> children;
    };

    void build() const;
    std::int32_t add_node(std::span<const std::uint64_t> keys) const;
    void fit_boxes(const std::vector<Float4>& points) const;
    [[nodiscard]] Float4 to_tree(const Vec3& point) const;
    void walk(const auto& gaps_of, const double& reach, bool is_squared, const auto& visit) const;
    void visit_near(const Vec3& point, const double& reach, const auto& visit) const;
    void visit_crossed(const Vec3& from, const Vec3& direction, const double& reach, const auto& visit) const;

    const Surface& surface_;
    const Bvh* other_pose_;
    mutable std::once_flag built_;
    mutable std::vector<Node> nodes_;
    mutable Vec3 center_ = Vec3::Zero();  ///< The tree holds floats, so it works on a centred copy of unit size.
    mutable double scale_ = 1;
};

}  // namespace shipshape
