#include "lod/simplify.h"

#include <algorithm>
#include <limits>

#include <meshoptimizer.h>

#include "lod/restore.h"
#include "lod/vertex_locks.h"

namespace shipshape {
namespace {

/// A mesh smaller than this share of the model gets a proportionally tighter error limit, so that it keeps its shape.
constexpr double small_mesh_share = 0.2;

/// With faults at more than this share of the triangles, locks would only redo the simplifier's work badly.
constexpr double hopeless_share = 0.12;

/// In free rounds, what a lock costs is won back elsewhere, which can cause new faults. After them all that was kept
/// stays, so the search converges.
constexpr int fewest_free_rounds = 3;
constexpr int most_free_rounds = 8;
constexpr int most_rounds = 60;
constexpr std::size_t few_shapes = 6;

/// Where the bound is what stops the simplifier, the shape comes first, and normals, UVs and colours count for this
/// much.
constexpr float hard_pressed_look_weight = 0.2F;

/// Of the bound, what a measured error may reach. The rest is for the tolerance of the search, and in a mesh that
/// bends, for the moments of clips that lie between the test poses.
constexpr double still_margin = 0.975;
constexpr double bending_margin = 0.92;

/// What a pre-decimation may lose by the simplifier's own estimate, as a share of the model's size.
constexpr double predecimation_error_share = 0.001;

/// One run of the simplifier.
struct Attempt {
    std::vector<std::uint32_t> triangles;  ///< Of wedges.
    float estimate = 0;                    ///< The simplifier's own error.
    std::size_t drawn = 0;
};

/// An attempt as meshes.
struct Candidate {
    Reduction reduction;
    std::vector<Mesh> meshes;
    std::vector<std::vector<std::uint32_t>> origins;
};

class Search {
public:
    Search(const SimplifyInput& input, std::size_t target, double limit_m)
        : input_(input),
          combined_(input.combined),
          target_(target),
          limit_m_(limit_m),
          locks_(combined_),
          predecimation_(input.predecimation),
          goal_(static_cast<double>(target) * static_cast<double>(combined_.indices.size()) / 3 /
                static_cast<double>(drawn(combined_.indices))) {}

    std::optional<Reduction> run() {
        for (int round = 0; round < most_rounds; ++round) {
            const bool is_late = round > most_rounds / 2;
            const Attempt attempt = collapse_to_target();
            if (locks_.lock_vanished(attempt.triangles) && !is_late) continue;
            Candidate candidate = realise(attempt);
            std::vector<Fault> faults = judge(candidate);
            if (faults.empty()) return std::move(candidate.reduction);
            const double triangles = static_cast<double>(attempt.triangles.size()) / 3;
            if (locking_rounds_ == 0 && static_cast<double>(faults.size()) > 4 + (hopeless_share * triangles)) {
                retreat(attempt);
            } else if (!lock(std::move(faults), attempt) || is_late) {
                cap_ *= 0.7F;
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] float limit_in_units() const { return static_cast<float>(limit_m_ / combined_.unit_m); }

    void retreat(const Attempt& attempt) {
        if (std::exchange(look_weight_, hard_pressed_look_weight) != hard_pressed_look_weight) return;
        cap_ = 0.7F * std::min(attempt.estimate, 3 * limit_in_units());
    }

    bool lock(std::vector<Fault> faults, const Attempt& attempt) {
        if (locking_rounds_ == 0) cap_ = std::min(cap_, std::max(1.5F * attempt.estimate, limit_in_units()));
        // Each fault that is left will cost several triangles over the target.
        const bool would_miss_target = attempt.drawn <= target_ && faults.size() * 200 > target_;
        if (++locking_rounds_ > (would_miss_target ? most_free_rounds : fewest_free_rounds)) {
            locks_.lock_all(attempt.triangles);
            goal_ = 0;
        }
        return locks_.lock_faults(std::move(faults), attempt.triangles);
    }

    [[nodiscard]] std::size_t drawn(const std::vector<std::uint32_t>& triangles) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            count += input_.instances[combined_.pieces[combined_.piece[triangles[i]]].mesh].copies;
        }
        return count;
    }

    Attempt collapse() {
        // A bound so tight that the pre-decimation is beyond it needs the whole source.
        const bool may_predecimate =
            predecimation_.is_thinned() && cap_ > predecimation_error_share * input_.size_m / combined_.unit_m;
        Attempt attempt{may_predecimate ? predecimation_.indices(combined_, locks_.flags()) : combined_.indices};
        std::vector<float> weights(combined_.attribute_count, 1);
        std::fill_n(weights.begin(), combined_.shading_attribute_count, look_weight_);
        attempt.triangles.resize(meshopt_simplifyWithAttributes(
            attempt.triangles.data(), attempt.triangles.data(), attempt.triangles.size(),
            combined_.position.front().data(), combined_.position.size(), sizeof(Eigen::Vector3f),
            combined_.attributes.data(), combined_.attribute_count * sizeof(float), weights.data(), weights.size(),
            locks_.flags(), std::min(3 * static_cast<std::size_t>(goal_), attempt.triangles.size()), cap_,
            meshopt_SimplifyPermissive | meshopt_SimplifyErrorAbsolute | (may_predecimate ? meshopt_SimplifySparse : 0),
            &attempt.estimate));
        attempt.drawn = drawn(attempt.triangles);
        return attempt;
    }

    /// The simplifier counts a shared mesh once, and the target counts every copy.
    Attempt collapse_to_target() {
        Attempt attempt = collapse();
        for (int retry = 0; retry < 3 && attempt.drawn > 0; ++retry) {
            const std::size_t kept = attempt.triangles.size() / 3;
            const double ratio = static_cast<double>(target_) / static_cast<double>(attempt.drawn);
            if (static_cast<double>(kept) > goal_ || attempt.drawn == kept || (ratio >= 1 && ratio < 1.05)) break;
            goal_ *= 0.995 * ratio;
            attempt = collapse();
        }
        return attempt;
    }

    [[nodiscard]] Candidate realise(const Attempt& attempt) const {
        Candidate candidate{{restore_corners(combined_, input_.quantized.meshes, attempt.triangles)}};
        std::span<const std::vector<Corner>> pieces = candidate.reduction.pieces;
        for (std::size_t mesh = 0; mesh < input_.source.size(); ++mesh) {
            candidate.meshes.push_back(
                reduced(input_.quantized.meshes[mesh], pieces, candidate.origins.emplace_back()));
            pieces = pieces.subspan(input_.source[mesh].primitives.size());
            candidate.reduction.triangles += input_.instances[mesh].copies * triangle_count(candidate.meshes.back());
        }
        return candidate;
    }

    /// The cheapest test goes first, and what it finds is fixed before the next is run.
    std::vector<Fault> judge(Candidate& candidate) const {
        std::vector<Fault> faults = measure(candidate, false);
        if (faults.empty()) faults = input_.layers.crossings(candidate.meshes, candidate.origins);
        return faults.empty() ? measure(candidate, true) : faults;
    }

    /// Every mesh in its first few shapes, which differ most; or those that have more, in all. Raises the candidate's
    /// error.
    std::vector<Fault> measure(Candidate& candidate, bool in_all) const {
        std::vector<Fault> faults;
        double& error_m = candidate.reduction.error_m;
        for (std::size_t mesh = 0; mesh < input_.source.size(); ++mesh) {
            const MeshPair pair{mesh, input_.indices[mesh], input_.source[mesh], candidate.meshes[mesh],
                                candidate.origins[mesh]};
            const std::span<const PosedInstance> shapes = input_.instances[mesh].shapes;
            const double rounding_m = input_.quantized.error_m[mesh];
            if (triangle_count(pair.simplified) == triangle_count(pair.source)) {
                error_m = std::max(error_m, rounding_m);
            } else if (!in_all || shapes.size() > few_shapes) {
                const double limit_m =
                    std::min(limit_m_, std::max(limit_m_ / input_.magnification[mesh], 2 * rounding_m));
                const MeshVerdict verdict =
                    judge_mesh(pair, in_all ? shapes : shapes.first(std::min(few_shapes, shapes.size())),
                               limit_m * (shapes.size() > 1 ? bending_margin : still_margin), error_m, input_.size_m);
                error_m = std::max(error_m, verdict.error_m);
                faults.insert(faults.end(), verdict.faults.begin(), verdict.faults.end());
            }
        }
        return faults;
    }

    const SimplifyInput& input_;
    const CombinedMesh& combined_;
    std::size_t target_;
    double limit_m_;
    VertexLocks locks_;
    PreDecimation predecimation_;
    double goal_;                                    ///< Triangles of the combined mesh.
    float cap_ = std::numeric_limits<float>::max();  ///< On the simplifier's own error.
    float look_weight_ = 1;
    int locking_rounds_ = 0;
};

}  // namespace

SimplifyInput prepare_simplify(const std::vector<Mesh>& source, const Quantized& quantized,
                               const std::vector<MeshInstances>& instances, double size_m,
                               std::size_t predecimated_triangles) {
    std::vector<double> magnification;
    std::deque<Surface> at_rest;
    std::deque<Bvh> indices;
    for (std::size_t mesh = 0; mesh < source.size(); ++mesh) {
        Box bounds;
        indices.emplace_back(at_rest.emplace_back(surface_of(source[mesh], instances[mesh].shapes.front())));
        for (const Vec3& point : at_rest.back().points) bounds.extend(point);
        magnification.push_back(
            diagonal(bounds) > 0 ? std::clamp(small_mesh_share * size_m / diagonal(bounds), 1.0, 1e6) : 1);
    }
    CombinedMesh combined = combine_meshes(quantized.meshes, instances, magnification);
    PreDecimation predecimation(combined, predecimated_triangles,
                                static_cast<float>(predecimation_error_share * size_m / combined.unit_m));
    return {source,
            quantized,
            instances,
            size_m,
            std::move(magnification),
            std::move(at_rest),
            std::move(indices),
            std::move(combined),
            std::move(predecimation),
            LayerGuard(source, instances, size_m)};
}

Reduction unreduced(const Quantized& quantized, const std::vector<MeshInstances>& instances) {
    Reduction whole;
    for (std::size_t mesh = 0; mesh < instances.size(); ++mesh) {
        whole.triangles += instances[mesh].copies * triangle_count(quantized.meshes[mesh]);
        whole.error_m = std::max(whole.error_m, quantized.error_m[mesh]);
    }
    return whole;
}

Reduction simplify(const SimplifyInput& input, std::size_t triangles, double limit_m) {
    Reduction whole = unreduced(input.quantized, input.instances);
    if (whole.triangles <= triangles || input.combined.indices.empty()) return whole;
    std::optional<Reduction> found = Search(input, triangles, limit_m).run();
    return found && found->triangles < whole.triangles ? std::move(*found) : whole;
}

}  // namespace shipshape
