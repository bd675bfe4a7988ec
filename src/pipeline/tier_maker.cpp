#include "pipeline/tier_maker.h"

#include "platform/threads.h"
#include "rebake/baked_images.h"
#include "rebake/materials.h"

namespace shipshape {
namespace {

/// Textures that keep a LOD this far above its bound gain nothing more that a player would notice.
constexpr double unnoticed_margin_db = 1.5;
/// Of the error that a tier allows, the most that its textures may take.
constexpr double texture_error_share = 0.6;
/// What twice the bytes must gain.
constexpr double db_per_doubling = 3.5;
/// About what one takes in a file.
constexpr double triangle_bytes = 14;
/// Of a tier's target, at each step of thrift.
constexpr std::array<double, most_thrift + 1> thrifty_triangle_shares{1, 1, 0.8, 0.6, 0.4, 0.25, 0.1};

/// A rebaked LOD that needs this many times its rival's triangles will not win.
constexpr double hopeless_triangle_factor = 1.2;
/// What a bake is expected to lose when it is encoded.
constexpr double encoding_loss_db = 0.5;
/// How far above its bound a rebaked LOD would be with every triangle, at a guess.
constexpr double baking_floor_db = 5;
/// Of the error that a tier allows, the most that leaving out one map may cost: at first, and after a miss.
constexpr double dropped_share = 0.06;
constexpr double careful_dropped_share = 0.002;

/// Together they weigh no more than one map of half its side does in the dearest codec.
bool has_light_maps(const Lod& lod) {
    constexpr double light_texel_bytes = 0.4;
    double bytes = 0;
    for (const Image& image : lod.model.images) bytes += static_cast<double>(image.bytes.size());
    return bytes < light_texel_bytes * lod.tier.texture_side * lod.tier.texture_side;
}

/// A draft that looks no better with as many triangles can win only on bytes, and light maps leave none to win.
bool cannot_beat(const Lod& rival, const SimplifiedLod& draft) {
    return 20 * draft.triangles > 19 * drawn_triangles(rival.model) &&
           draft.appearance->psnr_db < rival.appearance.psnr_db && has_light_maps(rival);
}

}  // namespace

TierMaker::TierMaker(LodMaker& maker, LodJob job)
    : from_(maker),
      job_(job),
      tier_(maker.recipe_.tiers[job.place]),
      phase_(find_tier(maker.master_.conventions, tier_.id) - maker.master_.conventions.tiers.data()),
      goal_(maker.plan_.goals[phase_]),
      check_(maker.source_, tier_.size_px()) {
    if (job.thrift == 0 || !maker.simplifier_) return;
    goal_.triangles =
        static_cast<std::uint64_t>(static_cast<double>(goal_.triangles) * thrifty_triangle_shares.at(job.thrift));
    goal_.may_pass_tier = true;
}

ChosenImages TierMaker::choose(std::span<const ImageToChoose> images, const RenderScene& scene,
                               const PosedVertices& posed, const AdjustGoal& adjust) const {
    const TextureProbe shown(scene, posed, from_.source_.size_m, goal_.size_px);
    std::optional<TextureProbe> close_up;
    TextureGoal aim{
        .probes = {&shown},
        .halvings = 1 + std::min(job_.thrift, 2),
        .is_hurried = from_.recipe_.effort == Effort::fast && job_.thrift == 0,
        .may_resize = !tier_.is_side_chosen && from_.recipe_.textures != Textures::keep,
        .serves_close_ups = job_.place == 0 && job_.thrift == 0,
        .mesh_bytes = 2000 + (triangle_bytes * static_cast<double>(goal_.triangles)),
        .unnoticed_error = mean_squared_error(std::max(goal_.psnr_db, Tier().psnr_db) + unnoticed_margin_db),
        .most_error = texture_error_share * mean_squared_error(goal_.psnr_db),
        .db_per_doubling = std::ldexp(db_per_doubling, job_.thrift)};
    if (aim.serves_close_ups && !aim.is_hurried)
        aim.probes.push_back(&close_up.emplace(scene, posed, from_.source_.size_m, 2 * goal_.size_px));
    adjust(aim);
    return choose_images(images, aim);
}

TierMaker::TierImages TierMaker::choose_source_images(const AdjustGoal& adjust, const std::vector<bool>& is_needed) {
    TierImages result{from_.master_.model.images, from_.images_.drawn()};
    const SourceImages::ForTier needed = from_.images_.for_tier(tier_, is_needed);
    if (needed.images.empty()) return result;
    const ChosenImages chosen =
        choose(needed.images, from_.source_.scene, from_.source_.posed.front(), [&](TextureGoal& aim) {
            if (is_simplified())
                aim.mesh_error =
                    std::min(from_.simplifier_->estimate_error(phase_), 0.7 * mean_squared_error(goal_.psnr_db));
            adjust(aim);
        });
    for (std::size_t i = 0; i < needed.indices.size(); ++i) {
        result.images[needed.indices[i]].bytes = chosen.files[i];
        if (chosen.drawn[i]) result.drawn[{needed.indices[i], needed.images[i].is_srgb}] = chosen.drawn[i];
    }
    result.error = chosen.error;
    return result;
}

std::optional<Lod> TierMaker::with_meshes(const TierImages& textures, bool may_give_up) {
    const Model& master = from_.master_.model;
    LodGoal goal = goal_;
    const auto picture = [&](const std::vector<Mesh>& meshes) {
        return check_.judge(with_content(master, meshes, {}), textures.drawn, goal.worst_patch, from_.plan_.instances);
    };
    Lazy<Appearance> whole([&] { return picture(from_.quantized_.meshes).appearance; });
    const auto textures_leave_patch = [&] { return whole.get().worst_patch > goal.worst_patch; };
    bool has_given_up = false;
    const auto judge = [&](const std::vector<Mesh>& meshes) {
        PictureCheck::Verdict verdict = picture(meshes);
        verdict.is_hopeless = may_give_up && !verdict.faults.empty() && verdict.appearance.psnr_db >= tier_.psnr_db &&
                              textures_leave_patch();
        has_given_up = verdict.is_hopeless;
        return verdict;
    };
    SimplifiedLod found;
    if (is_simplified()) {
        const bool do_textures_matter = textures.error > 0.5 * mean_squared_error(goal.psnr_db);
        const double floor_db = do_textures_matter ? whole.get().psnr_db : to_psnr_db(textures.error);
        // Where nothing can meet the bound, the triangles may cost a little more than the textures do.
        if (floor_db < goal.psnr_db) goal.psnr_db = floor_db - 1;
        found = from_.simplifier_->find_lod(phase_, goal, floor_db, judge);
        if (has_given_up) return std::nullopt;
        // Undoing collapses round a patch may not mend it, as when a face has risen over an eye. Stopping sooner does.
        while (found.appearance && found.appearance->worst_patch > goal.worst_patch && !textures_leave_patch() &&
               goal.triangles < from_.plan_.triangles) {
            goal.triangles = (5 * std::max(goal.triangles, found.triangles) / 4) + 1;
            found = from_.simplifier_->find_lod(phase_, goal, floor_db, judge);
        }
    } else {
        found = unsimplified(from_.quantized_, from_.plan_.instances);
    }
    Lod lod{tier_, with_content(master, std::move(found.meshes), {}), from_.plan_.goals[phase_].triangles,
            found.error_m / from_.source_.size_m, to_score(found.appearance ? *found.appearance : whole.get())};
    lod.model.images = textures.images;
    return lod;
}

Lod TierMaker::with_source_uvs() {
    const TierImages textures = choose_source_images([](TextureGoal&) {});
    std::optional<Lod> lod = with_meshes(textures, true);
    // What more triangles could not put right, better textures may.
    double tried_error = textures.error;
    for (const bool insists : {false, true}) {
        if (lod && meets(lod->appearance, tier_)) break;
        const bool is_short = lod && lod->appearance.psnr_db < tier_.psnr_db;
        const TierImages better = choose_source_images([&](TextureGoal& aim) {
            aim.may_outgrow = is_short;
            aim.is_hurried = false;
            aim.db_per_doubling /= 2;
            if (insists) aim.most_error = textures.error / 2;
        });
        if (!(better.error < 0.9 * tried_error)) continue;
        tried_error = better.error;
        std::optional<Lod> again = with_meshes(better, !is_short);
        if (!again) continue;
        const bool has_gained = again->appearance.psnr_db >= tier_.psnr_db
                                    ? meets(again->appearance, tier_) || is_short
                                    : lod && again->appearance.psnr_db > lod->appearance.psnr_db + 1;
        if (has_gained) lod = std::move(again);
    }
    return lod ? std::move(*lod) : *with_meshes(textures, false);
}

/// Encodes the baked maps, and leaves out those that do not earn their bytes.
Lod TierMaker::finish_bake(BakedImages& baked, TierImages kept, const SimplifiedLod& found, int attempt,
                           double& error) {
    const double allowed = mean_squared_error(std::max(goal_.psnr_db, Tier().psnr_db));
    const bool keeps_every_map = job_.place == 0 && job_.thrift == 0;
    const std::vector<ImageToChoose> images =
        baked.to_choose(codec_of(from_.recipe_.textures),
                        keeps_every_map ? 0 : allowed * (attempt > 0 ? careful_dropped_share : dropped_share));
    const RenderScene scene = make_render_scene(baked.model(), baked.drawn_with(kept.drawn));
    const ChosenImages chosen =
        choose(images, scene, pose_scene(scene, from_.source_.poses.front()), [&](TextureGoal& aim) {
            aim.mesh_error = mean_squared_error(found.appearance->psnr_db);
            aim.may_outgrow = false;
            aim.mesh_bytes = 2000 + (triangle_bytes * static_cast<double>(found.triangles));
            const double room = mean_squared_error(goal_.psnr_db) - aim.mesh_error;
            aim.most_error = std::min(std::max(room, 0.1 * allowed), attempt > 1 ? error / 2 : 1);
            if (attempt == 0) return;
            aim.db_per_doubling /= 2;
            aim.is_hurried = false;
        });
    error = chosen.error;
    Lod lod{tier_, baked.model(), from_.plan_.goals[phase_].triangles, found.error_m / from_.source_.size_m, {}, true};
    std::ranges::copy(kept.images, lod.model.images.begin());
    baked.apply(chosen, lod.model, kept.drawn);
    lod.appearance = to_score(check_.judge(lod.model, kept.drawn).appearance);
    remove_unread(lod.model, from_.atlases_);
    return lod;
}

std::optional<Lod> TierMaker::rebaked(const Lod* rival) {
    if (rival != nullptr && !meets(rival->appearance, tier_)) rival = nullptr;
    const Rebaker& rebaker = *from_.rebaker_;
    const TierImages kept = choose_source_images([](TextureGoal&) {}, images_kept(from_.master_.model, from_.atlases_));
    LodGoal goal = goal_;
    goal.is_rebaked = true;
    if (rival != nullptr)
        goal.most_triangles =
            static_cast<std::uint64_t>(hopeless_triangle_factor * static_cast<double>(drawn_triangles(rival->model)));
    if (goal.psnr_db > 0) goal.psnr_db += encoding_loss_db;
    std::optional<BakedImages> baked;
    const auto judge_draft = [&](const std::vector<Mesh>& meshes) {
        baked.emplace(rebaker, rebaker.unwrap(meshes, tier_.texture_side, !tier_.is_side_chosen), goal.shape_m,
                      from_.recipe_.effort);
        return check_.judge(baked->model(), baked->drawn_with(kept.drawn), goal.worst_patch, from_.plan_.instances);
    };
    std::optional<Lod> best;
    for (int search = 0; search < 2; ++search) {
        SimplifiedLod found = from_.simplifier_->find_lod(phase_, goal, goal.psnr_db + baking_floor_db, judge_draft);
        if (found.triangles > goal.most_triangles) break;
        if (!found.appearance) found.appearance = judge_draft(found.meshes).appearance;
        if (rival != nullptr && cannot_beat(*rival, found)) break;
        AppearanceScore score;
        double error = 1;
        for (int attempt = 0; attempt < 3; ++attempt) {
            Lod lod = finish_bake(*baked, kept, found, attempt, error);
            score = lod.appearance;
            if (meets(score, tier_)) return lod;
            if (!best || score.psnr_db > best->appearance.psnr_db + 1) best = std::move(lod);
        }
        goal.psnr_db += std::clamp(tier_.psnr_db - score.psnr_db, 0.0, 1.0);
        if (score.worst_patch > tier_.worst_patch) goal.worst_patch *= 0.85;
    }
    return best;
}

}  // namespace shipshape
