#include "pipeline/encode_stage.h"

#include <cmath>

#include "edit/empty_pivots.h"
#include "gltf/glb.h"
#include "lod/reorder.h"
#include "platform/threads.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

Model for_target(Model model, Target target) {
    reorder_for_gpu(model);
    if (target == Target::web) return model;
    expand_instances(model);
    // What is left is optional, so that a reader which lacks an extension still shows the model.
    model.required_extensions.clear();
    return model;
}

ShippedModel outline_of(const Blob& glb) {
    return {.loaded = read_outline(split_glb(glb).json.view())};
}

void require_pass(const Master& master, BuildOutput& output) {
    run_checks(master, output);
    Problems failures = output.animations ? output.animations->verdict.failures : Problems();
    for (const ShippedModel& lod : output.lods) add_problems(failures, lod.verdict.failures, "");
    if (!failures.empty()) throw std::logic_error("the output broke the contract: " + failures.front().message);
}

/// To three digits, and never down.
double rounded_up(double share) {
    if (share < 1e-12) return 0;
    const double scale = std::pow(10.0, 2 - std::floor(std::log10(share)));
    return std::ceil(share * scale) / scale;
}

}  // namespace

std::uint64_t file_bytes(Model lod, Target target) {
    return write_glb(for_target(std::move(lod), target), compression_for(target)).size();
}

std::vector<EncodedLod> encode_lods(std::vector<Lod> lods, const std::optional<Blob>& animations, const Master& master,
                                    Target target) {
    std::vector<EncodedLod> encoded(lods.size());
    BuildOutput output{.lods = std::vector<ShippedModel>(lods.size()), .producer = Producer::shipshape};
    parallel_for(lods.size(), [&](std::size_t i) {
        const Lod& lod = lods[i];
        const Model model = for_target(std::move(lods[i].model), target);
        const Blob glb(write_glb(model, compression_for(target)));
        const LoadedModel& written = *(output.lods[i] = outline_of(glb)).loaded;
        encoded[i] = {glb,
                      {.tier = lod.tier.id,
                       .cost = {glb.size(), written.triangles, written.geometry_bytes + texture_gpu_bytes(model)},
                       .triangle_target = lod.triangle_target,
                       .error = rounded_up(lod.error),
                       .appearance = lod.appearance,
                       .rebaked = lod.is_rebaked}};
    });
    for (std::size_t i = 1; i < encoded.size(); ++i) {
        const LodReport& above = encoded[i - 1].report;
        LodReport& own = encoded[i].report;
        const bool is_heavier = own.cost.bytes > above.cost.bytes || own.cost.triangles > above.cost.triangles;
        if (!is_heavier || above.error > lods[i].tier.error) continue;
        encoded[i].glb = encoded[i - 1].glb;
        own.cost = above.cost;
        own.error = above.error;
        own.rebaked = above.rebaked;
        own.appearance = above.appearance;
    }
    for (auto& [glb, report] : encoded) report.stopped_short = 10 * report.cost.triangles > 11 * report.triangle_target;
    if (animations) output.animations = outline_of(*animations);
    require_pass(master, output);
    return encoded;
}

}  // namespace shipshape
