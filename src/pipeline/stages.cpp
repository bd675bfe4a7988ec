#include "pipeline/stages.h"

#include "base/once_map.h"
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
    Lazy<BuiltClips> clips([&] { return build_clips(master, clip_plan, recipe); });
    std::optional<SpriteSet> sprite;
    in_parallel({
        [&] { lods = build_lods(input, recipe, [&]() -> const auto& { return clips.get().embedded; }, context); },
        [&] { clips.get(); },
        [&] {
            if (recipe.sprite) sprite = bake_sprite(master.model, master.unit, master.conventions, *recipe.sprite);
        },
    });

    for (Lod& lod : lods) lod.model.clips = clips.get().embedded;
    std::vector<EncodedLod> encoded = encode_lods(std::move(lods), clips.get().file, master, recipe.target);
    add_problems(record.warnings, describe_misses(encoded, recipe), "");
    add_problems(record.warnings, suggest_rebaking(input, encoded, recipe), "");
    return name_files(std::move(record),
                      {sidecar, std::move(encoded), clips.get().file, clip_plan.owner, std::move(sprite)});
}

}  // namespace shipshape
