#include "pipeline/describe_stage.h"

#include <fmt/format.h>

#include "base/text.h"
#include "contract/anchors.h"
#include "model/test_poses.h"
#include "rebake/atlas_plan.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

void warn_of_losses(const Master& master, const Recipe& recipe, Problems& warnings) {
    const Model& model = master.model;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const auto has_many = [](const Primitive& primitive) { return influence_sets(primitive).size() > 1; };
        if (std::ranges::none_of(model.meshes[mesh].primitives, has_many)) continue;
        warnings.push_back(
            {"", "many-influences",
             mesh_label(model, mesh) +
                 " has vertices with more than four influences; all are kept, but three.js uses only the greatest four",
             "limit weights to four a vertex when you export"});
    }
    const auto has_custom = [](const Node& node) {
        return std::ranges::any_of(node.instances,
                                   [](const Attribute& attribute) { return attribute.name.starts_with("_"); });
    };
    if (recipe.target != Target::web && std::ranges::any_of(model.nodes, has_custom)) {
        warnings.push_back({"", "instance-data-dropped",
                            "GPU instances become nodes for this target, and their custom attributes are left out",
                            "build it with --target web"});
    }
}

void warn_of_rescaling(const Model& model, Problems& warnings) {
    if (model.clips.empty()) return;
    const WorldPose rest = rest_world_pose(model);
    for (int clip = 0; clip < std::ssize(model.clips); ++clip) {
        double scale = 1;
        for (int step = 0; step <= 8; ++step) {
            const TestPose moment{clip, duration_s(model.clips[clip]) * step / 8};
            scale = std::max(scale, whole_model_scale(model, rest, resolve(model, to_pose(model, moment))));
        }
        if (scale == 1) continue;
        warnings.push_back(
            {"", "clip-rescales",
             fmt::format(
                 "the clip {} makes the whole model {:.3g} times as large; its LODs are judged at their usual size",
                 clip_label(model, clip), scale),
             "if that is not meant, export the clip in the model's units, or without its scale track"});
    }
}

/// Of a LOD that is at its target, and so far above its bound that nobody would see it made better.
bool leaves_nothing_to_gain(const LodReport& lod, const Tier& tier) {
    constexpr double unseen_margin_db = 5;
    return meets(lod.appearance, tier) && !lod.stopped_short &&
           lod.appearance.psnr_db >= std::max(tier.psnr_db, Tier().psnr_db) + unseen_margin_db;
}

/// A list from a flag or a glob applies to many assets, so each need have only some of it.
void warn_of_unmatched(const Model& model, const KeepList& keep, Problems& warnings) {
    if (keep.empty() || unmatched(model, keep).size() < keep.size()) return;
    warnings.push_back({"", "unused-setting", "no node is called " + some_of(keep) + ", which flattening was to keep",
                        "correct the name, or list it only for the assets that have it"});
}

}  // namespace

AssetRecord describe_source(const Source& source, const SourceFiles& files, const Master& master,
                            const Recipe& recipe) {
    AssetRecord record{.listing = {.source_path = source.relative,
                                   .source_hash = files.hash,
                                   .is_flattened = recipe.keep.has_value(),
                                   .keep = recipe.keep.value_or(KeepList()),
                                   .rules = current_rule_revision(),
                                   .settings_hash = short_hash(bytes_of(source.settings.as_text))},
                       .report = {source.id, {files.bytes, drawn_triangles(master.model), master.gpu_bytes}},
                       .warnings = master.warnings};
    for (Problem& fault : judge_source(master, source.relative).failures)
        record.warnings.push_back({"", fault.rule, fault.message, fault.remedy});
    warn_of_losses(master, recipe, record.warnings);
    warn_of_rescaling(master.model, record.warnings);
    warn_of_unmatched(master.model, record.listing.keep, record.warnings);
    return record;
}

Problems describe_misses(std::span<const EncodedLod> lods, const Recipe& recipe) {
    Problems warnings;
    for (std::size_t i = 0; i < lods.size(); ++i) {
        const Tier& tier = recipe.tiers[i];
        const AppearanceScore& score = lods[i].report.appearance;
        if (const std::uint64_t bytes = lods[i].report.cost.bytes; tier.max_bytes > 0 && bytes > tier.max_bytes) {
            warnings.push_back(
                {"", "over-budget",
                 fmt::format(
                     "tier {} has {} bytes, and its bounds allow no LOD within its budget of {}; verify will fail it",
                     tier.id, grouped(bytes), grouped(tier.max_bytes)),
                 fmt::format(R"(raise "maxBytes" or lower "appearance" in shipshape.json{})",
                             recipe.rebake ? "" : ", or build with --rebake")});
        }
        if (meets(score, tier)) continue;
        warnings.push_back(
            {"", "appearance-missed",
             fmt::format("tier {} scores {:.1f} dB with a worst patch of {:.2f}, and more triangles would not bring it "
                         "within its bounds ({:g} dB, {:g})",
                         tier.id, score.psnr_db, score.worst_patch, tier.psnr_db, tier.worst_patch),
             fmt::format(
                 R"(allow larger or better textures; or look at it with shipshape view, and accept it with "lods": {{"{}": {{"appearance": {{"psnr": {:g}, "worstPatch": {:g}}}}}}} in shipshape.json)",
                 tier.id, std::min(std::floor(score.psnr_db), tier.psnr_db),
                 std::clamp(std::ceil(10 * score.worst_patch) / 10, tier.worst_patch, 1.0))});
    }
    return warnings;
}

Problems suggest_rebaking(const Normalized& input, std::span<const EncodedLod> lods, const Recipe& recipe) {
    const Model& model = input.master.model;
    bool may_gain = false;
    for (std::size_t i = 0; i < lods.size(); ++i) {
        const LodReport& lod = lods[i].report;
        may_gain |=
            lod.tier != input.master.conventions.tiers.front().id && !leaves_nothing_to_gain(lod, recipe.tiers[i]);
    }
    if (recipe.rebake || recipe.textures == Textures::keep || !may_gain ||
        !is_worth_rebaking(model, plan_atlases(model, input.image_uses)))
        return {};
    return {
        {"", "would-gain-by-rebaking",
         "it has many small UV islands or dense vertex colours, so its lighter LODs are likely to gain by new UVs and "
         "maps",
         R"(build with --rebake; or, if your game puts its own textures on it, set "rebake": false in shipshape.json)"}};
}

}  // namespace shipshape
