#include "pipeline/stages.h"

#include "pipeline/clip_stage.h"
#include "pipeline/describe_stage.h"
#include "pipeline/naming_stage.h"
#include "platform/threads.h"
#include "sprite/bake.h"

namespace shipshape {

BuiltAsset run_stages(const Source& source, const SourceFiles& files, const Recipe& recipe, BuildContext& context) {
    Master prepared = prepare(source, files);
    AssetRecord record = describe_source(source, files, prepared, recipe);
    const Normalized input = normalize(std::move(prepared), recipe);
    const Master& master = input.master;
    const ClipPlan clip_plan = plan_clips(source, files, master, recipe, context);
    const Blob sidecar = blob_of(to_pretty_text(to_sidecar(master.model, master.unit, clip_plan.layout)));

    std::vector<Lod> lods;
    BuiltClips clips;
    std::optional<SpriteSet> sprite;
    in_parallel({
        [&] { lods = build_lods(input, recipe, context); },
        [&] { clips = build_clips(master, clip_plan, recipe); },
        [&] {
            if (recipe.sprite) sprite = bake_sprite(master.model, master.unit, master.conventions, *recipe.sprite);
        },
    });

    for (Lod& lod : lods) lod.model.clips = clips.embedded;
    std::vector<EncodedLod> encoded = encode_lods(std::move(lods), clips.file, master, recipe.target);
    add_problems(record.warnings, describe_misses(encoded, recipe), "");
    return name_files(std::move(record), {sidecar, std::move(encoded), clips.file, clip_plan.owner, std::move(sprite)});
}

}  // namespace shipshape
