#include "lod/shape_check.h"

namespace shipshape {
namespace {

/// A mesh is small below this share of the model's size.
constexpr double small_mesh_share = 0.2;
constexpr std::size_t few_shapes = 6;
/// Of the bound, what a measured error may reach. The rest is for the tolerance of the search, and in a mesh that
/// bends, for the moments of clips that lie between the test poses.
constexpr double still_margin = 0.975;
constexpr double bending_margin = 0.92;

}  // namespace

std::vector<double> find_bound_shares(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances,
                                      double size_m) {
    std::vector<double> shares;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        Box bounds;
        for (const Vec3& point : surface_of(meshes[mesh], instances[mesh].shapes.front()).points) bounds.extend(point);
        shares.push_back(diagonal(bounds) > 0 ? std::clamp(diagonal(bounds) / (small_mesh_share * size_m), 1e-6, 1.0)
                                              : 1);
    }
    return shares;
}

ShapeCheck::ShapeCheck(const std::vector<Mesh>& source, const MeshSet& working, std::vector<double> rounding_m,
                       double size_m)
    : source_(source),
      working_(working),
      rounding_m_(std::move(rounding_m)),
      size_m_(size_m),
      layers_(working.meshes, working.instances, size_m) {
    for (std::size_t mesh = 0; mesh < source.size(); ++mesh)
        trees_.emplace_back(at_rest_.emplace_back(surface_of(source[mesh], working.instances[mesh].shapes.front())));
}

MeshVerdict ShapeCheck::judge(const ExtractedMeshes& simplified, double limit_m) const {
    MeshVerdict verdict;
    const auto note = [&](const MeshVerdict& found) {
        verdict.error_m = std::max(verdict.error_m, found.error_m);
        verdict.faults.insert(verdict.faults.end(), found.faults.begin(), found.faults.end());
    };
    // The first few shapes differ most.
    std::vector<MeshGauge> unfinished;
    for (std::size_t mesh = 0; mesh < source_.size(); ++mesh) {
        if (!simplified.is_reshaped[mesh] && triangle_count(simplified.meshes[mesh]) == triangle_count(source_[mesh])) {
            note({rounding_m_[mesh]});
            continue;
        }
        const std::span<const PosedInstance> shapes = working_.instances[mesh].shapes;
        const double own_m = std::min(limit_m, std::max(limit_m * working_.bound_shares[mesh], 2 * rounding_m_[mesh]));
        MeshGauge gauge({mesh, trees_[mesh], source_[mesh], simplified.meshes[mesh]}, shapes,
                        own_m * (shapes.size() > 1 ? bending_margin : still_margin), size_m_);
        note(gauge.judge(few_shapes, verdict.error_m));
        if (shapes.size() > few_shapes) unfinished.push_back(std::move(gauge));
    }
    if (verdict.faults.empty()) verdict.faults = layers_.crossings(simplified.meshes, simplified.origins);
    if (!verdict.faults.empty()) return verdict;
    for (MeshGauge& gauge : unfinished) note(gauge.judge(SIZE_MAX, verdict.error_m));
    return verdict;
}

}  // namespace shipshape
