#include "pipeline/lod_maker.h"

#include "pipeline/encode_stage.h"
#include "pipeline/tier_maker.h"

namespace shipshape {
namespace {

/// Rounding gets this much of the bound of an unsimplified LOD; the rest is for poses between those measured.
constexpr double rounding_margin = 0.8;

/// In decibels; less is better. Gains count for ever less as they pass what a player would notice.
double cost_of(const Lod& lod, Target target) {
    constexpr double unnoticed_db = 33;
    constexpr double db_per_doubled_bytes = 1.5;
    constexpr double db_per_doubled_triangles = 2;
    constexpr double missed_bound_db = 20;
    const double error = mean_squared_error(lod.appearance.psnr_db) + mean_squared_error(unnoticed_db);
    return -to_psnr_db(error) + (db_per_doubled_bytes * std::log2(static_cast<double>(file_bytes(lod.model, target)))) +
           (db_per_doubled_triangles * std::log2(static_cast<double>(drawn_triangles(lod.model) + 1))) +
           (meets(lod.appearance, lod.tier) ? 0 : missed_bound_db);
}

/// The score at twice the size at which it is shown.
double close_up_db(const PictureCheck& check, const Lod& lod) {
    return check.judge(lod.model, decode_textures(lod.model, images_drawn(lod.model))).appearance.psnr_db;
}

}  // namespace

LodPlan plan_lods(const Master& master, const Recipe& recipe) {
    const Model& model = master.model;
    const std::vector<TestPose> poses = choose_test_poses(model);
    LodPlan plan{find_posed_instances(model, poses, master.unit.parts), view_poses(model, master.unit, poses)};
    plan.triangles = drawn_count(model.meshes, plan.instances);
    const auto best = static_cast<double>(std::min<std::uint64_t>(plan.triangles, master.conventions.max_triangles));
    const bool has_budget = std::ranges::any_of(recipe.tiers, &Tier::max_bytes);
    for (const Tier& tier : master.conventions.tiers) {
        plan.goals.push_back({static_cast<std::uint64_t>(std::ceil(best * tier.triangle_share)), tier.size_px(),
                              tier.error * master.unit.size_m, tier.psnr_db, tier.worst_patch});
        if (tier.id == recipe.tiers.back().id && !has_budget) break;
    }
    return plan;
}

LodMaker::LodMaker(const Normalized& input, const LodPlan& plan, const Recipe& recipe, BuildContext& context)
    : master_(input.master),
      plan_(plan),
      recipe_(recipe),
      context_(context),
      quantized_(quantize(master_.model, plan.instances, master_.unit.size_m,
                          rounding_margin * master_.conventions.limits.unsimplified_share * master_.unit.size_m,
                          recipe.target == Target::web)),
      images_(input, recipe, context),
      source_(picture_source(master_.model, master_.unit.size_m, images_.drawn(), plan.view_poses)) {
    if (plan.triangles <= plan.goals.back().triangles) return;
    const double dense = by_effort(recipe.effort, 1.2, 2.0, 6.0) *
                         static_cast<double>(std::max<std::uint64_t>(plan.goals.front().triangles, 10'000));
    if (recipe.rebake.value_or(Rebake::never) != Rebake::never)
        atlases_ = plan_atlases(master_.model, input.image_uses);
    simplifier_.emplace(
        SimplifyInput{master_.model.meshes, quantized_, plan.instances, source_.scene.shadings, master_.unit.size_m,
                      dense, recipe.locks_border, rebaked_materials(master_.model, atlases_)},
        plan.goals);
    if (!atlases_.empty()) rebaker_.emplace(master_.model, atlases_, plan.instances, source_.scene.shadings);
    simplifier_->collapse(false);
}

Lod LodMaker::make(LodJob job) {
    const Tier& tier = recipe_.tiers[job.place];
    TierMaker maker(*this, job);
    if (maker.is_simplified()) ++context_.lods_simplified;
    const bool keeps_uvs =
        tier.id == master_.conventions.tiers.front().id && std::ranges::any_of(atlases_, &AtlasPlan::is_textured);
    if (!rebaker_ || !maker.is_simplified() || keeps_uvs) return maker.with_source_uvs();
    if (recipe_.rebake == Rebake::always) return *maker.rebaked(nullptr);

    Lod kept = maker.with_source_uvs();
    std::optional<Lod> rebaked = maker.rebaked(&kept);
    if (!rebaked || cost_of(*rebaked, recipe_.target) >= cost_of(kept, recipe_.target)) return kept;
    if (job.place == 0 && job.thrift == 0) {
        const PictureCheck close_up(source_, tier.id);
        if (close_up_db(close_up, *rebaked) < close_up_db(close_up, kept) ||
            rebaked->appearance.psnr_db < kept.appearance.psnr_db)
            return kept;
    }
    return std::move(*rebaked);
}

}  // namespace shipshape
