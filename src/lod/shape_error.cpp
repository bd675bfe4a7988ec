#include "lod/shape_error.h"

#include <algorithm>
#include <map>

namespace shipshape {
namespace {

/// A gap of more than this many times the bound is rarely a surface out of place, and mostly a thin piece that is gone.
constexpr double vanished_severity = 2;

}  // namespace

MeshVerdict MeshGauge::judge(std::size_t count, double known_m) {
    MeshVerdict verdict{std::min(known_m, allowed_m_)};
    std::map<std::tuple<std::uint32_t, double, double, double>, std::pair<double, Fault>> worst_by_place;
    while (measured_ < std::min(count, shapes_.size())) {
        const PosedInstance& instance = shapes_[measured_++];
        const bool is_at_rest = &instance == &shapes_.front();
        const Surface posed = is_at_rest ? Surface() : surface_of(pair_.source, instance);
        const Bvh posed_index(posed, &pair_.source_at_rest);
        const Bvh& index = is_at_rest ? pair_.source_at_rest : posed_index;
        const Surface& before = index.surface();
        const Surface after = surface_of(pair_.simplified, instance);
        const HausdorffDistance::Result result = hausdorff_.measure(index, after,
                                                                    {.limit = allowed_m_,
                                                                     .resolution = std::min(allowed_m_, size_m_ / 400),
                                                                     .known = verdict.error_m,
                                                                     .gaps_beyond = allowed_m_},
                                                                    &instance == &shapes_.back());
        verdict.error_m = result.largest;
        const auto note = [&](const Gap& gap, std::uint32_t old_triangle, std::uint32_t new_triangle) {
            const double severity = gap.distance / allowed_m_;
            // What is far from any triangle has vanished, and may be as long as a wire: each stretch is its own fault.
            const Vec3 cell =
                severity > vanished_severity ? Vec3((gap.point / (4 * allowed_m_)).array().floor()) : Vec3::Zero();
            auto& worst = worst_by_place[{new_triangle, cell.x(), cell.y(), cell.z()}];
            if (severity <= worst.first) return;
            const Float4 weights = weights_at(before, old_triangle, gap.point);
            const auto [a, b, c] = pair_.source_at_rest.surface().corners(old_triangle);
            worst = {severity,
                     {pair_.mesh, (weights[0] * a) + (weights[1] * b) + (weights[2] * c), new_triangle, allowed_m_}};
        };
        for (const Gap& gap : result.on_first) note(gap, gap.own_triangle, gap.nearest_triangle);
        for (const Gap& gap : result.on_second) note(gap, gap.nearest_triangle, gap.own_triangle);
    }
    for (const auto& [place, worst] : worst_by_place) verdict.faults.push_back(worst.second);
    // Nothing was left of the mesh, so there is no place to point at.
    if (verdict.faults.empty() && verdict.error_m > allowed_m_) verdict.faults.push_back({pair_.mesh});
    return verdict;
}

}  // namespace shipshape
