#include "lod/simplify.h"

#include "lod/predecimation.h"

namespace shipshape {
namespace {

/// Collapsing stops when its estimate is this many times the error that a tier allows.
constexpr double hopeless_factor = 4;

/// What thinning may lose by its own estimate: as a share of the model's size, and of the best tier's shape bound.
constexpr double thinning_error_share = 0.001;
constexpr double thinning_bound_share = 0.2;
/// Below this many times the dense count, thinning would save less than it costs.
constexpr double least_density = 1.3;

std::vector<Mesh> thin_if_dense(const SimplifyInput& input, std::vector<double> errors_m, double tightest_m) {
    double triangles = 0;
    for (const Mesh& mesh : input.source) triangles += static_cast<double>(triangle_count(mesh));
    if (triangles < least_density * input.dense_triangles) return {};
    for (double& error_m : errors_m)
        error_m *= std::min(thinning_error_share * input.size_m, thinning_bound_share * tightest_m);
    return predecimate(input.quantized.meshes, input.instances, input.dense_triangles / triangles, errors_m);
}

}  // namespace

/// The search for one LOD. It moves along the history until the overall score is just met, and takes back single
/// collapses wherever a patch of the picture, or the shape, is beyond its bound.
class LodSearch {
public:
    LodSearch(const Simplifier& simplifier, std::size_t tier, const LodGoal& goal, double floor_db,
              const PictureJudge& judge)
        : from_(simplifier),
          history_(simplifier.history(goal.is_rebaked)),
          collapses_(history_.collapses),
          is_rebaked_(simplifier.rebaked_pieces(goal.is_rebaked)),
          goal_(goal),
          judge_(judge),
          floor_(mean_squared_error(floor_db)),
          is_fixed_(simplifier.is_immovable_) {
        const auto phase =
            std::span(collapses_).first(goal.may_pass_tier ? collapses_.size() : history_.phase_ends[tier]);
        const auto reached =
            std::ranges::partition_point(phase, [&](const Collapse& one) { return one.triangles > goal.triangles; });
        count_ = most_ = std::min<std::size_t>(reached - phase.begin() + 1, phase.size());
    }

    std::optional<SimplifiedLod> run() {
        for (int round = 0; round < most_rounds; ++round) {
            ProgressiveMesh mesh(history_, count_);
            for (const std::uint32_t collapse : undone_) mesh.undo(collapse);
            const FittedValues values =
                fit_to_source(from_.combined_, from_.samples_, mesh, is_fixed_,
                              static_cast<float>(goal_.size_px * from_.combined_.unit_m / from_.input_.size_m),
                              static_cast<float>(0.5 * goal_.shape_m / from_.combined_.unit_m));
            ExtractedMeshes lod = extract_meshes(from_.working_, from_.combined_, mesh.state(), values, is_rebaked_);
            if (lod.triangles > goal_.most_triangles) break;
            // To picture a rebaked LOD takes a bake, so its shape is put right first.
            std::optional<MeshVerdict> shape;
            if (goal_.is_rebaked && !has_pictured_) shape = from_.shape_->judge(lod, goal_.shape_m);
            if (!shape || shape->faults.empty()) {
                const PictureCheck::Verdict picture = judge_(lod.meshes);
                if (picture.is_hopeless) break;
                has_pictured_ = true;
                const double psnr_db = picture.appearance.psnr_db;
                const bool has_refined = psnr_db > goal_.psnr_db - near_db && patch_rounds_++ < most_patch_rounds &&
                                         refine(picture.faults, lod, mesh);
                if (move_along(psnr_db, has_refined, round) || has_refined) continue;
                if (!shape) shape = from_.shape_->judge(lod, goal_.shape_m);
                if (shape->faults.empty())
                    return SimplifiedLod{std::move(lod.meshes), lod.triangles, shape->error_m, picture.appearance};
                is_settled_ = true;
            }
            if (refine(shape->faults, lod, mesh) && round < most_rounds / 2) continue;
            if (count_ == 0) break;
            most_ = count_ = with_more_triangles(count_, 1.3);
        }
        return std::nullopt;
    }

private:
    struct Trial {
        std::size_t count;
        double psnr_db;
    };

    static constexpr int most_rounds = 40;
    static constexpr int most_patch_rounds = 12;
    static constexpr int most_moves_forward = 2;
    static constexpr double near_db = 1;
    static constexpr double aimed_margin_db = 0.2;
    static constexpr double wasteful_margin_db = 0.6;

    [[nodiscard]] double estimate_at(std::size_t count) const { return count == 0 ? 0 : collapses_[count - 1].error; }

    [[nodiscard]] double triangles_at(std::size_t count) const {
        return static_cast<double>(collapses_[std::max<std::size_t>(count, 1) - 1].triangles);
    }

    [[nodiscard]] std::size_t count_for(double triangles) const {
        return std::ranges::partition_point(
                   collapses_, [&](const Collapse& one) { return static_cast<double>(one.triangles) >= triangles; }) -
               collapses_.begin();
    }

    [[nodiscard]] std::size_t with_more_triangles(std::size_t count, double factor) const {
        return count == 0 ? 0 : count_for((triangles_at(count) * factor) + 1);
    }

    /// The measured error, less the textures' own, is taken to go in step with the estimate.
    [[nodiscard]] std::size_t aim_by_estimate(double psnr_db) const {
        const double wanted = mean_squared_error(goal_.psnr_db + aimed_margin_db);
        const double ratio =
            std::max(wanted - floor_, 0.05 * wanted) / std::max(mean_squared_error(psnr_db) - floor_, 0.05 * wanted);
        const double estimate = estimate_at(count_) * ratio;
        const auto within = std::span(collapses_).first(most_);
        return std::ranges::partition_point(within, [&](const Collapse& one) { return one.error <= estimate; }) -
               within.begin();
    }

    /// Along the line through two trials, in decibels over the logarithm of triangles. Empty if they show no slope.
    [[nodiscard]] std::optional<std::size_t> aim_by_secant(const Trial& now, const Trial& before) const {
        const double run = std::log((triangles_at(now.count) + 1) / (triangles_at(before.count) + 1));
        const double slope = (now.psnr_db - before.psnr_db) / run;
        if (std::abs(run) < 0.02 || slope < 0.5) return std::nullopt;
        const double step = std::clamp((goal_.psnr_db + aimed_margin_db - now.psnr_db) / slope, -1.0, 1.0);
        return count_for(triangles_at(now.count) * std::exp(step));
    }

    /// Returns whether it moved.
    bool move_along(double psnr_db, bool has_refined, int round) {
        const bool is_short = psnr_db < goal_.psnr_db;
        if (is_short ? count_ == 0 || (has_refined && psnr_db > goal_.psnr_db - 0.3 && round < 4)
                     : is_settled_ || count_ == most_ || psnr_db < goal_.psnr_db + wasteful_margin_db ||
                           moves_forward_++ >= most_moves_forward)
            return false;
        const Trial now{count_, psnr_db};
        const std::optional<Trial> other = is_short && last_met_ ? last_met_ : last_short_;
        (is_short ? last_short_ : last_met_) = now;
        const std::optional<std::size_t> found = other ? aim_by_secant(now, *other) : std::nullopt;
        const std::size_t aim = found ? *found : aim_by_estimate(psnr_db);
        if (is_short) most_ = with_more_triangles(count_, 1.02 + (0.02 * round));
        count_ = std::min(aim, most_);
        return count_ != now.count;
    }

    /// Returns whether anything will differ.
    bool refine(const std::vector<Fault>& faults, const ExtractedMeshes& lod, ProgressiveMesh& mesh) {
        const std::vector<std::uint32_t> last_collapse = mesh.state().last_collapse;
        const std::size_t known = undone_.size();
        bool has_fixed = false;
        for (const Fault& fault : faults) {
            const std::size_t before = undone_.size();
            if (fault.place) restore_place(fault, mesh);
            const std::uint32_t face = fault.triangle && *fault.triangle < lod.faces[fault.mesh].size()
                                           ? lod.faces[fault.mesh][*fault.triangle]
                                           : no_face;
            if (face == no_face || undone_.size() > before || mesh.state().last_collapse[face] != last_collapse[face])
                continue;
            if (last_collapse[face] != no_collapse) {
                take_back(last_collapse[face], mesh);
                continue;
            }
            // The face is the source's own, so only the fit can have spoilt it.
            for (const std::uint32_t point : mesh.state().faces[face].points) {
                has_fixed |= !is_fixed_[point];
                is_fixed_[point] = true;
            }
        }
        return has_fixed || undone_.size() > known;
    }

    void take_back(std::uint32_t collapse, ProgressiveMesh& mesh) {
        undone_.push_back(collapse);
        mesh.undo(collapse);
    }

    /// Splits the region that has swallowed a place of the source, until a face is near it again.
    void restore_place(const Fault& fault, ProgressiveMesh& mesh) {
        const CombinedMesh& combined = from_.combined_;
        const Vec3 place = (*fault.place - combined.center) / combined.unit_m;
        const auto hit = from_.bvh_.nearest(place, 1, [&](std::uint32_t face) {
            return combined.pieces[combined.faces[face].piece].mesh == fault.mesh;
        });
        if (!hit) return;
        Triangle points = combined.faces[hit->triangle].points;
        std::ranges::sort(points, {}, [&](std::uint32_t point) {
            return (to_vec3(combined.positions[point]) - place).squaredNorm();
        });
        for (const std::uint32_t point : points) {
            for (std::uint32_t collapse = 0; (collapse = mesh.last_move(point)) != no_collapse;) {
                take_back(collapse, mesh);
                for (const FaceChange& change : history_.changes_of(collapse)) {
                    const auto [a, b, c] = mesh.state().faces[change.face].points;
                    const std::vector<Vec3>& at = from_.surface_.points;
                    if ((nearest_on_triangle(place, at[a], at[b], at[c]) - place).norm() * combined.unit_m <
                        0.8 * fault.allowed_m)
                        return;
                }
            }
        }
    }

    const Simplifier& from_;
    const CollapseHistory& history_;
    const std::vector<Collapse>& collapses_;
    RebakedPieces is_rebaked_;
    const LodGoal& goal_;
    const PictureJudge& judge_;
    double floor_;
    std::vector<bool> is_fixed_;
    std::size_t count_ = 0;  ///< Of collapses.
    std::size_t most_ = 0;
    std::vector<std::uint32_t> undone_;
    std::optional<Trial> last_met_;
    std::optional<Trial> last_short_;
    int patch_rounds_ = 0;
    int moves_forward_ = 0;
    bool has_pictured_ = false;
    bool is_settled_ = false;  ///< The shape has been measured, which costs too much to go forward again.
};

SimplifiedLod unsimplified(const Quantized& quantized, const std::vector<MeshInstances>& instances) {
    return {quantized.meshes, drawn_count(quantized.meshes, instances),
            instances.empty() ? 0 : std::ranges::max(quantized.error_m)};
}

Simplifier::Simplifier(const SimplifyInput& input, std::vector<LodGoal> goals)
    : input_(input),
      bound_shares_(find_bound_shares(input.source, input.instances, input.size_m)),
      thinned_(thin_if_dense(input, bound_shares_, goals.front().shape_m)),
      working_{thinned_.empty() ? input.quantized.meshes : thinned_, input.instances, input.shadings, bound_shares_},
      combined_(combine_meshes(working_, input.locks_border)),
      surface_(surface_of(combined_)) {
    if (combined_.faces.empty()) return;
    for (const LodGoal& goal : goals) {
        phases_.push_back({static_cast<float>(goal.size_px * combined_.unit_m / input.size_m),
                           static_cast<float>(goal.shape_m / combined_.unit_m), goal.triangles,
                           hopeless_factor * mean_squared_error(goal.psnr_db)});
    }
    samples_ = sample_surface(combined_, bvh_);
    is_immovable_ = find_immovable(combined_);
    shape_.emplace(input.source, working_, input.quantized.error_m, input.size_m);
}

RebakedPieces Simplifier::rebaked_pieces(bool is_rebaked) const {
    RebakedPieces pieces;
    for (const CombinedMesh::Piece& piece : combined_.pieces)
        pieces.push_back(is_rebaked && input_.is_rebaked[piece.primitive->material + 1]);
    return pieces;
}

const CollapseHistory& Simplifier::history(bool is_rebaked) const {
    return histories_.get(is_rebaked, [&] {
        return shape_ ? collapse_edges(combined_, samples_, bvh_, phases_, rebaked_pieces(is_rebaked))
                      : CollapseHistory();
    });
}

double Simplifier::estimate_error(std::size_t tier) const {
    // The estimate does not know what fitting will win back.
    constexpr double fitted_share = 0.5;
    const CollapseHistory& kept = history(false);
    return !shape_ || kept.phase_ends[tier] == 0
               ? 0
               : fitted_share * std::max(kept.collapses[kept.phase_ends[tier] - 1].error, 0.0);
}

SimplifiedLod Simplifier::find_lod(std::size_t tier, const LodGoal& goal, double floor_db,
                                   const PictureJudge& judge) const {
    std::optional<SimplifiedLod> found = shape_ ? LodSearch(*this, tier, goal, floor_db, judge).run() : std::nullopt;
    const bool has_gained = found && found->triangles < drawn_count(input_.source, input_.instances);
    return has_gained ? std::move(*found) : unsimplified(input_.quantized, input_.instances);
}

}  // namespace shipshape
