#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "geometry/surface.h"

struct RTCSceneTy;

namespace shipshape {

struct SurfaceHit {
    std::uint32_t triangle = 0;
    double distance = 0;
};

/// Nearest points and ray casts on a surface, which must outlive it and have a triangle. The tree is built on the
/// first query. Ties go to the lowest triangle, so answers do not depend on how the tree was built.
class Bvh {
public:
    explicit Bvh(const Surface& surface) : surface_(surface) {}

    [[nodiscard]] const Surface& surface() const { return surface_; }

    /// `guess` is any triangle; a near one makes the search short.
    [[nodiscard]] SurfaceHit nearest(const Vec3& point, std::uint32_t guess = 0) const;

    /// Every triangle that a ray of unit `direction` crosses within `reach`, nearest first.
    [[nodiscard]] std::vector<SurfaceHit> crossings(const Vec3& from, const Vec3& direction, double reach) const;

private:
    void build() const;

    const Surface& surface_;
    mutable std::once_flag built_;
    mutable std::shared_ptr<RTCSceneTy> scene_;
    mutable Vec3 center_ = Vec3::Zero();  ///< The tree holds floats, so it works on a centred copy of unit size.
    mutable double scale_ = 1;
};

}  // namespace shipshape
