#include "pipeline/lod_maker.h"

#include "platform/threads.h"

namespace shipshape {
namespace {

/// Textures that keep a LOD this far above its bound gain nothing more that a player would notice.
constexpr double unnoticed_margin_db = 3;
/// Of the error that a tier allows, the most that its textures may take.
constexpr double texture_error_share = 0.6;
/// What twice the bytes must gain.
constexpr double db_per_doubling = 2.5;

/// Rounding gets this much of the bound of an unsimplified LOD; the rest is for poses between those measured.
constexpr double rounding_margin = 0.8;
/// About what one takes in a file.
constexpr double triangle_bytes = 14;

}  // namespace

LodPlan plan_lods(const Master& master, const Recipe& recipe) {
    const Model& model = master.model;
    const std::vector<TestPose> poses = choose_test_poses(model);
    LodPlan plan{find_posed_instances(model, poses, master.unit.parts), view_poses(model, master.unit, poses)};
    plan.triangles = drawn_count(model.meshes, plan.instances);
    const auto best = static_cast<double>(std::min<std::uint64_t>(plan.triangles, master.conventions.max_triangles));
    for (const Tier& tier : master.conventions.tiers) {
        plan.goals.push_back({static_cast<std::uint64_t>(std::ceil(best * tier.triangle_share)), tier.size_px(),
                              tier.error * master.unit.size_m, tier.psnr_db, tier.worst_patch});
        if (tier.id == recipe.tiers.back().id) break;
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
    simplifier_.emplace(SimplifyInput{master_.model.meshes, quantized_, plan.instances, source_.scene.shadings,
                                      master_.unit.size_m, dense, recipe.locks_border},
                        plan.goals);
}

std::size_t LodMaker::phase_of(std::size_t place) const {
    return find_tier(master_.conventions, recipe_.tiers[place].id) - master_.conventions.tiers.data();
}

LodMaker::TierImages LodMaker::choose_textures(std::size_t place, const std::function<void(TextureGoal&)>& adjust) {
    const Tier& tier = recipe_.tiers[place];
    const LodGoal& goal = plan_.goals[phase_of(place)];
    TierImages result{master_.model.images, images_.drawn()};
    const SourceImages::ForTier needed = images_.for_tier(tier);
    if (needed.images.empty()) return result;
    const double allowed = mean_squared_error(goal.psnr_db);
    const TextureProbe shown(source_.scene, source_.posed.front(), source_.size_m, goal.size_px);
    std::optional<TextureProbe> close_up;
    TextureGoal aim{.probes = {&shown},
                    .may_resize = !tier.is_side_chosen && recipe_.textures != Textures::keep,
                    .serves_close_ups = place == 0,
                    .mesh_error = goal.triangles < plan_.triangles
                                      ? std::min(simplifier_->estimate_error(phase_of(place)), 0.7 * allowed)
                                      : 0,
                    .mesh_bytes = 2000 + (triangle_bytes * static_cast<double>(goal.triangles)),
                    .unnoticed_error = mean_squared_error(std::max(goal.psnr_db, Tier().psnr_db) + unnoticed_margin_db),
                    .most_error = texture_error_share * allowed,
                    .db_per_doubling = db_per_doubling};
    if (place == 0)
        aim.probes.push_back(&close_up.emplace(source_.scene, source_.posed.front(), source_.size_m, 2 * goal.size_px));
    adjust(aim);
    const ChosenImages chosen = choose_images(needed.images, aim);
    for (std::size_t i = 0; i < needed.indices.size(); ++i) {
        result.images[needed.indices[i]].bytes = chosen.files[i];
        if (chosen.drawn[i]) result.drawn[{needed.indices[i], needed.images[i].is_srgb}] = chosen.drawn[i];
    }
    result.error = chosen.error;
    return result;
}

Lod LodMaker::with_meshes(std::size_t place, const PictureCheck& check, const TierImages& textures) {
    LodGoal goal = plan_.goals[phase_of(place)];
    const auto judge = [&](const std::vector<Mesh>& meshes) {
        return check.judge(with_content(master_.model, meshes, {}), textures.drawn, goal.worst_patch, plan_.instances);
    };
    SimplifiedLod found = unsimplified(quantized_, plan_.instances);
    if (goal.triangles < plan_.triangles) {
        // Spot checks see more error than whole pictures do, in which samples average out.
        double floor_db = to_psnr_db(0.5 * textures.error);
        if (textures.error > 0.7 * mean_squared_error(goal.psnr_db)) floor_db = judge(found.meshes).appearance.psnr_db;
        // Where nothing can meet the bound, the triangles may cost a little more than the textures do.
        if (floor_db < goal.psnr_db) goal.psnr_db = floor_db - 1;
        found = simplifier_->find_lod(phase_of(place), goal, floor_db, judge);
    }
    const Appearance appearance = found.appearance ? *found.appearance : judge(found.meshes).appearance;
    Lod lod{recipe_.tiers[place], with_content(master_.model, std::move(found.meshes), {}), goal.triangles,
            found.error_m / source_.size_m, to_score(appearance)};
    lod.model.images = textures.images;
    return lod;
}

Lod LodMaker::make(std::size_t place) {
    const Tier& tier = recipe_.tiers[place];
    if (plan_.goals[phase_of(place)].triangles < plan_.triangles) ++context_.lods_simplified;
    const PictureCheck check(source_, tier.size_px());
    const TierImages textures = choose_textures(place, [](TextureGoal&) {});
    Lod lod = with_meshes(place, check, textures);
    if (meets(lod.appearance, tier)) return lod;

    // What more triangles could not put right, better textures may.
    const TierImages better = choose_textures(place, [&](TextureGoal& aim) {
        aim.may_outgrow = lod.appearance.psnr_db < tier.psnr_db;
        aim.most_error = textures.error / 2;
    });
    if (!(better.error < 0.8 * textures.error)) return lod;
    Lod again = with_meshes(place, check, better);
    const bool has_gained = again.appearance.psnr_db >= tier.psnr_db
                                ? meets(again.appearance, tier) || lod.appearance.psnr_db < tier.psnr_db
                                : again.appearance.psnr_db > lod.appearance.psnr_db + 1;
    return has_gained ? again : lod;
}

}  // namespace shipshape
