#include "build/common_clips.h"

#include <algorithm>

#include "contract/node_match.h"
#include "edit/clip_file.h"
#include "edit/mend.h"
#include "gltf/write.h"
#include "optimize/clips.h"
#include "verify/gate.h"

namespace shipshape {
namespace {

/// Flesh and weapons reach further than the bones that are measured, and some skins are smaller than their rig.
constexpr double unknown_mesh_margin = 0.15;

Blob compress(const GltfFile& file, double motion_share, Target target) {
    Model model = read_model(file).model;
    mend(model);
    model = make_clip_file(model, model.clips);
    const double size_m = model_size_m(model);
    model.clips = compress_clips(model, size_m, unknown_mesh_margin * motion_share * size_m, target == Target::web);
    return Blob(write_glb(model, target == Target::web ? Compression::meshopt : Compression::none));
}

}  // namespace

std::optional<CommonClips> build_common_clips(const Master& master, const GltfFile& file, const Recipe& recipe,
                                              Workshop& workshop) {
    const std::span<const Clip> attached = std::span(master.model.clips).last(master.attached_clips);
    if (attached.empty() ||
        !std::ranges::all_of(attached, [&](const Clip& clip) { return is_shared_clip(master.model, clip); }))
        return std::nullopt;
    const double motion_share = master.conventions.limits.motion_share;
    const std::string key = job_key("common clips").add(file.hash).add(motion_share).add(recipe.target).hex();
    std::optional<Blob> glb = workshop.cache.get(key);
    if (!glb) {
        glb = compress(file, motion_share, recipe.target);
        workshop.cache.put(key, glb->view());
    }
    Shipment shipment{
        .animations = ShippedModel{.reading = read_model(open_gltf(*glb))}, .maker = Maker::shipshape, .deep = true};
    run_gate(master, shipment);
    const ShippedModel& judged = *shipment.animations;
    const bool fits = judged.verdict.failures.empty() && judged.reading->model.clips.size() == attached.size() &&
                      judged.verdict.motion_error < 0.75 * motion_share;
    if (!fits) return std::nullopt;
    ClipLayout layout{std::vector<bool>(master.model.clips.size() - attached.size()),
                      match_nodes(master.model, judged.reading->model).to_source};
    layout.is_shared.resize(master.model.clips.size(), true);
    return CommonClips{*glb, std::move(layout)};
}

}  // namespace shipshape
