#include "optimize/rung_gauge.h"

#include <algorithm>
#include <map>

#include "geometry/deviation.h"

namespace shipshape {
namespace {

/// Room for the tolerance of the search.
constexpr double still_margin = 0.975;

/// And for the moments of clips that lie between the test poses.
constexpr double moving_margin = 0.92;

std::uint32_t nearest_corner(const Surface& surface, std::uint32_t triangle, const Vec3& point) {
    return std::ranges::min(surface.triangles[triangle], {},
                            [&](std::uint32_t corner) { return (surface.points[corner] - point).squaredNorm(); });
}

}  // namespace

MeshVerdict judge_mesh(std::size_t mesh, const Mesh& source, const Mesh& simplified, const MeshShowings& showings,
                       double limit_m, double known_m, double size_m) {
    const double allowed_m = limit_m * (showings.shapes.size() > 1 ? moving_margin : still_margin);
    MeshVerdict verdict{std::min(known_m, allowed_m)};
    SurfaceGauge gauge;
    std::map<std::uint32_t, Fault> worst_by_triangle;
    for (const Showing& showing : showings.shapes) {
        const Surface before = surface_of(source, showing);
        const SurfaceGauge::Result result = gauge.measure(
            before, surface_of(simplified, showing),
            {.limit = limit_m, .resolution = std::min(limit_m, size_m / 400), .known = verdict.error_m, .gaps_beyond = allowed_m});
        verdict.error_m = result.largest;
        const auto note = [&](const Gap& gap, std::uint32_t old_triangle, std::uint32_t new_triangle) {
            Fault& worst = worst_by_triangle[new_triangle];
            if (gap.distance / allowed_m <= worst.severity) return;
            worst = {mesh, nearest_corner(before, old_triangle, gap.point), gap.distance / allowed_m};
        };
        for (const Gap& gap : result.on_first) note(gap, gap.own_triangle, gap.nearest_triangle);
        for (const Gap& gap : result.on_second) note(gap, gap.nearest_triangle, gap.own_triangle);
        // What is wrong at rest is wrong in every pose, and is mended first.
        if (!worst_by_triangle.empty() && &showing == showings.shapes.data()) break;
    }
    for (const auto& [triangle, fault] : worst_by_triangle) verdict.faults.push_back(fault);
    if (verdict.faults.empty() && verdict.error_m > allowed_m) verdict.faults.push_back({mesh, 0, verdict.error_m / allowed_m});
    return verdict;
}

}  // namespace shipshape
