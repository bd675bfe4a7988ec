#include "verify/checks.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/shell.h"
#include "base/text.h"
#include "net/url.h"
#include "platform/threads.h"
#include "verify/appearance_rule.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

bool is_whole(const Master& master, const ShippedModel& lod) {
    return lod.loaded->triangles >= drawn_triangles(master.model);
}

const Tier& tier_of(const Master& master, const ShippedModel& lod) {
    const Conventions& conventions = master.conventions;
    const Tier* named = lod.tier ? find_tier(conventions, *lod.tier) : nullptr;
    return named != nullptr ? *named : is_whole(master, lod) ? conventions.tiers.front() : conventions.tiers.back();
}

double error_bound(const Master& master, const ShippedModel& lod, Producer producer) {
    const Tier& tier = tier_of(master, lod);
    const bool is_exact =
        is_whole(master, lod) && &tier == &master.conventions.tiers.front() && producer == Producer::shipshape;
    return is_exact ? master.conventions.limits.unsimplified_share : tier.error;
}

void judge_lod(const Master& master, const BuildOutput& output, const Pairing* animations,
               std::optional<AppearanceRule>& appearance, ShippedModel& lod) {
    Findings findings(lod.verdict, output.producer);
    Pairing pairing = pair_up(master, lod.loaded->model);
    if (output.producer == Producer::another) {
        const std::string file = is_http_url(lod.verdict.file) ? "DOWNLOADED.glb" : shell_word(lod.verdict.file);
        pairing.pivot_remedy = "shipshape repair " + shell_word(output.source_path) + " " + file + " -o repaired.glb";
        pairing.remedy =
            "optimise it again keeping names, extras and keys (gltfpack -kn -km -ke -af 0), or use shipshape build";
    }
    check_nodes(pairing, findings);
    check_content(pairing, findings);
    std::vector<const Pairing*> files{&pairing};
    if (animations != nullptr) files.push_back(animations);
    std::vector<ShippedClip> clips = find_shipped_clips(files);
    if (output.skipped_clips) clips.resize(clips.size() - master.attached_clips);
    // An unreadable file of clips has failed already, and each LOD need not say so again.
    if (animations != nullptr || !output.animations) check_clips(pairing, clips, findings);
    if (!output.deep) return;
    lod.verdict.surface_error = measure_surfaces(pairing, error_bound(master, lod, output.producer), findings);
    if (!pairing.copy.clips.empty()) lod.verdict.motion_error = measure_motion(pairing, clips, findings);
    const Tier& tier = tier_of(master, lod);
    const Path diff = output.diff_stem.empty() ? "" : fmt::format("{}.{}.png", output.diff_stem.string(), tier.id);
    about_file(lod.verdict.file,
               [&] { lod.verdict.appearance = appearance->check(pairing, tier, lod.stated, diff, findings); });
}

void judge_animations(const BuildOutput& output, const Pairing& pairing, FileVerdict& verdict) {
    Findings findings(verdict, output.producer);
    check_clip_bones(pairing, findings);
    if (!output.deep) return;
    std::optional<Pairing> lod;
    std::vector<const Pairing*> files;
    if (!output.lods.empty() && output.lods.front().loaded) {
        files.push_back(&lod.emplace(pair_up(pairing.master, output.lods.front().loaded->model)));
    }
    files.push_back(&pairing);
    verdict.motion_error = measure_motion(pairing, find_shipped_clips(files), findings);
}

}  // namespace

void run_checks(const Master& master, BuildOutput& output) {
    const auto has_more_clips = [&](const ShippedModel& lod) {
        return lod.loaded && lod.loaded->model.clips.size() > master.model.clips.size() - master.attached_clips;
    };
    output.skipped_clips = output.producer == Producer::another && master.attached_clips > 0 && !output.animations &&
                           std::ranges::none_of(output.lods, has_more_clips);
    std::optional<Pairing> animations;
    if (output.animations && output.animations->loaded) {
        animations.emplace(pair_up(master, output.animations->loaded->model));
        judge_animations(output, *animations, output.animations->verdict);
    }
    std::optional<AppearanceRule> appearance;
    if (output.deep && !output.lods.empty()) appearance.emplace(master);
    parallel_for(output.lods.size(), [&](std::size_t i) {
        if (output.lods[i].loaded)
            judge_lod(master, output, animations ? &*animations : nullptr, appearance, output.lods[i]);
    });
}

FileVerdict judge_source(const Master& master, const std::string& path,
                         const std::vector<std::optional<HubFit>>& fits) {
    FileVerdict verdict{.file = path};
    Findings findings(verdict, Producer::another);
    check_source(master, findings);
    check_hubs(master, fits, path, findings);
    return verdict;
}

FileVerdict judge_source(const Master& master, const std::string& path, bool deep) {
    const std::vector<std::optional<HubFit>> fits = fit_hubs(master.model, master.unit.parts);
    FileVerdict verdict = judge_source(master, path, fits);
    Findings findings(verdict, Producer::another);
    if (deep) check_blades(master, fits, findings);
    return verdict;
}

}  // namespace shipshape
