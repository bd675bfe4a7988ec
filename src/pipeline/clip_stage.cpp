#include "pipeline/clip_stage.h"

#include <algorithm>

#include "anim/compress.h"
#include "contract/node_match.h"
#include "edit/clip_file.h"
#include "edit/fix.h"
#include "formats/sidecar.h"
#include "gltf/write.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

/// Flesh and weapons reach further than the bones that are measured, and some skins are smaller than their rig.
constexpr double unknown_mesh_margin = 0.15;

/// Its skeleton only says which bone is which. On the web, where it can be half of the file, it loses what no clip
/// needs.
Blob write_clip_file(Model file, Target target) {
    if (target == Target::web) shorten_skeleton(file);
    return Blob(write_glb(file, compression_for(target)));
}

Blob compress(const GltfFile& file, double motion_share, Target target) {
    Model model = read_model(file).model;
    fix_model(model);
    model = make_clip_file(model, model.clips);
    const double size_m = model_size_m(model);
    model.clips = compress_clips(model, size_m, unknown_mesh_margin * motion_share * size_m, target == Target::web);
    return write_clip_file(std::move(model), target);
}

/// The file of clips that several skins have in common, compressed without regard to any one mesh, so that each of
/// their builds makes the same bytes. Empty when it would not move this master within the bound, which then gets its
/// own.
std::optional<ClipPlan> plan_common_clips(const std::string& owner, const Master& master, const GltfFile& file,
                                          const Recipe& recipe, BuildContext& context) {
    const std::span<const Clip> attached = std::span(master.model.clips).last(master.attached_clips);
    if (attached.empty() ||
        !std::ranges::all_of(attached, [&](const Clip& clip) { return is_shared_clip(master.model, clip); }))
        return std::nullopt;
    const double motion_share = master.conventions.limits.motion_share;
    const std::string key = job_key("common clips").add(file.hash).add(motion_share).add(recipe.target).hex();
    std::optional<Blob> glb = context.cache.get(key);
    if (!glb) {
        glb = compress(file, motion_share, recipe.target);
        context.cache.put(key, glb->view());
    }
    BuildOutput output{.animations = ShippedModel{.loaded = read_model(open_gltf(*glb))},
                       .producer = Producer::shipshape,
                       .deep = true};
    run_checks(master, output);
    const ShippedModel& judged = *output.animations;
    const bool fits = judged.verdict.failures.empty() && judged.loaded->model.clips.size() == attached.size() &&
                      judged.verdict.motion_error < 0.75 * motion_share;
    if (!fits) return std::nullopt;
    ClipLayout layout{std::vector<bool>(master.model.clips.size() - attached.size()),
                      match_nodes(master.model, judged.loaded->model).to_source};
    layout.is_shared.resize(master.model.clips.size(), true);
    return ClipPlan{std::move(layout), owner, glb};
}

}  // namespace

ClipPlan plan_clips(const Source& source, const SourceFiles& files, const Master& master, const Recipe& recipe,
                    BuildContext& context) {
    std::optional<ClipPlan> common;
    if (!source.clips_owner.empty() && !recipe.embed_clips)
        common = plan_common_clips(source.clips_owner, master, *files.animations, recipe, context);
    return common.value_or(ClipPlan{usual_clip_layout(master.model, recipe.embed_clips), source.id});
}

BuiltClips build_clips(const Master& master, const ClipPlan& plan, const Recipe& recipe) {
    const double size_m = master.unit.size_m;
    std::vector<Clip> clips = compress_clips(master.model, size_m, master.conventions.limits.motion_share * size_m,
                                             recipe.target == Target::web);
    BuiltClips built{.file = plan.common};
    std::vector<Clip> shared;
    for (std::size_t i = 0; i < clips.size(); ++i)
        (plan.layout.is_shared[i] ? shared : built.embedded).push_back(std::move(clips[i]));
    if (!shared.empty() && !built.file)
        built.file = write_clip_file(make_clip_file(master.model, std::move(shared)), recipe.target);
    return built;
}

}  // namespace shipshape
