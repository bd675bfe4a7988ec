#include "lod/shape_error.h"

#include <algorithm>
#include <map>

#include "geometry/hausdorff.h"

namespace shipshape {
namespace {

/// A gap of more than this many times the bound is rarely a surface out of place, and mostly a thin piece that is gone.
constexpr double vanished_severity = 2;

}  // namespace

MeshVerdict judge_mesh(const MeshPair& pair, std::span<const PosedInstance> shapes, double allowed_m, double known_m,
                       double size_m) {
    MeshVerdict verdict{std::min(known_m, allowed_m)};
    HausdorffDistance hausdorff;
    std::map<std::tuple<std::uint32_t, double, double, double>, std::pair<double, Fault>> worst_by_place;
    for (const PosedInstance& instance : shapes) {
        const bool is_at_rest = &instance == &shapes.front();
        const Surface posed = is_at_rest ? Surface() : surface_of(pair.source, instance);
        const Bvh posed_index(posed, &pair.source_at_rest);
        const Bvh& index = is_at_rest ? pair.source_at_rest : posed_index;
        const Surface& before = index.surface();
        const Surface after = surface_of(pair.simplified, instance);
        const HausdorffDistance::Result result = hausdorff.measure(index, after,
                                                                   {.limit = allowed_m,
                                                                    .resolution = std::min(allowed_m, size_m / 400),
                                                                    .known = verdict.error_m,
                                                                    .gaps_beyond = allowed_m},
                                                                   &instance == &shapes.back());
        verdict.error_m = result.largest;
        const auto note = [&](const Gap& gap, std::uint32_t old_triangle, std::uint32_t new_triangle) {
            const double severity = gap.distance / allowed_m;
            // What is far from any triangle has vanished, and may be as long as a wire: each stretch is its own fault.
            const Vec3 cell =
                severity > vanished_severity ? Vec3((gap.point / (4 * allowed_m)).array().floor()) : Vec3::Zero();
            auto& worst = worst_by_place[{new_triangle, cell.x(), cell.y(), cell.z()}];
            if (severity <= worst.first) return;
            const Float4 weights = weights_at(before, old_triangle, gap.point);
            const auto [a, b, c] = pair.source_at_rest.surface().corners(old_triangle);
            worst = {severity,
                     {pair.mesh, (weights[0] * a) + (weights[1] * b) + (weights[2] * c), new_triangle, allowed_m}};
        };
        for (const Gap& gap : result.on_first) note(gap, gap.own_triangle, gap.nearest_triangle);
        for (const Gap& gap : result.on_second) note(gap, gap.nearest_triangle, gap.own_triangle);
    }
    for (const auto& [place, worst] : worst_by_place) verdict.faults.push_back(worst.second);
    // Nothing was left of the mesh, so there is no place to point at.
    if (verdict.faults.empty() && verdict.error_m > allowed_m) verdict.faults.push_back({pair.mesh});
    return verdict;
}

}  // namespace shipshape
