#include "segment/clearance.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "geometry/symmetry.h"
#include "segment/seams.h"
#include "segment/sweep.h"

namespace shipshape {
namespace {

constexpr std::size_t probe_count = 500;

/// A hinge with no range that swings less than this, both ways together, is as good as stuck.
constexpr double least_swing_deg = 20;

/// Points all over the part, but for those at its bearings, which rub by design.
std::vector<Vec3> probes_of(const MeshAdjacency& adjacency, const PlannedCut& cut) {
    const Line& axis = cut.limb.axis;
    const Surface surface = surface_of(adjacency, cut.limb.faces);
    std::vector<Vec3> probes;
    for (const SurfaceSample& sample : sample_by_area(surface, probe_count)) probes.push_back(sample.point);
    for (std::size_t i = 0; i < surface.points.size(); i += 1 + (surface.points.size() / probe_count))
        probes.push_back(surface.points[i]);
    probes.push_back(std::ranges::max(surface.points, {}, [&](const Vec3& point) { return axis.across(point); }));

    double bearing_m = 0.2 * cut.radius_m;
    for (const Seam& seam : find_seams(adjacency, cut.limb.faces)) {
        if (axis.across(seam.center) < 3 * seam.radius_m)
            bearing_m = std::max(bearing_m, axis.across(seam.center) + (1.1 * seam.radius_m));
    }
    std::erase_if(probes, [&](const Vec3& point) { return axis.across(point) < bearing_m; });
    return probes;
}

Surface all_but(const Cuttable& cuttable, const Faces& faces) {
    Faces all(cuttable.adjacency.size());
    std::iota(all.begin(), all.end(), 0);
    Surface surface = surface_of(cuttable.adjacency, without(all, faces));
    append_surface(surface, cuttable.others);
    return surface;
}

Problem hit(const PartFaces& limb, const Collision& collision, std::string remedy) {
    const Vec3& at = collision.place;
    return {"", "hits-hull",
            fmt::format("{} hits the hull within {:.0f}° of rest, at ({:.3g}, {:.3g}, {:.3g})", limb.name,
                        std::max(std::ceil(std::abs(collision.angle_deg)), 1.0), at.x(), at.y(), at.z()),
            std::move(remedy)};
}

}  // namespace

Clearance find_clearance(const Cuttable& cuttable, const PlannedCut& cut) {
    const PartFaces& limb = cut.limb;
    const std::vector<Vec3> probes = probes_of(cuttable.adjacency, cut);
    const Surface obstacles = all_but(cuttable, limb.faces);
    Clearance clearance;
    if (limb.joint.kind == JointKind::spin) {
        if (const std::optional<Collision> collision = first_collision(probes, obstacles, limb.axis, 360))
            clearance.warning =
                hit(limb, *collision, "look at it with --preview; if what it hits should turn too, --include that");
        return clearance;
    }
    const std::array<double, 2> range = limb.joint.range.value_or(std::array{0.0, 0.0});
    std::array free_deg{std::min(range[0], -180.0), std::max(range[1], 180.0)};
    std::optional<Collision> worst;
    for (std::size_t way = 0; way < 2; ++way) {
        const std::optional<Collision> collision = first_collision(probes, obstacles, limb.axis, free_deg[way]);
        if (!collision) continue;
        free_deg[way] = std::trunc(collision->angle_deg) + 0.0;
        if (!limb.joint.range || std::abs(collision->angle_deg) < std::abs(range[way])) worst = collision;
    }
    clearance.free_swing_deg = free_deg;
    if (worst && (limb.joint.range || free_deg[1] - free_deg[0] < least_swing_deg)) {
        clearance.warning =
            hit(limb, *worst, fmt::format("check its axle, or keep its range within {},{}", free_deg[0], free_deg[1]));
    }
    return clearance;
}

}  // namespace shipshape
