#include "pipeline/lod_stage.h"

#include "pipeline/lod_cache.h"
#include "pipeline/lod_maker.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

std::string lod_key(const std::string& input_hash, const Master& master, const Recipe& recipe, std::size_t place) {
    const Conventions& conventions = master.conventions;
    Hasher key = job_key("LOD");
    key.add(input_hash)
        .add(master.unit.size_m)
        .add(conventions.max_triangles)
        .add(conventions.limits.unsimplified_share);
    key.add(recipe.target).add(recipe.textures).add(recipe.effort).add(recipe.locks_border).add(place == 0);
    const Tier& own = recipe.tiers[place];
    key.add(own.id).add(own.texture_side).add(own.is_side_chosen);
    // A tier's collapses go on from those of the tiers above it.
    for (const Tier& tier : conventions.tiers) {
        if (tier.id >= own.id) key.add(tier.triangle_share).add(tier.error).add(tier.psnr_db).add(tier.worst_patch);
    }
    return key.hex();
}

}  // namespace

std::vector<Lod> build_lods(const Normalized& input, const Recipe& recipe, BuildContext& context) {
    const Master& master = input.master;
    const LodPlan plan = plan_lods(master, recipe);
    const std::string hash = context.cache.is_on() ? lod_input_hash(master.model, plan.instances, plan.view_poses) : "";
    std::vector<Lod> lods(recipe.tiers.size());
    std::vector<std::size_t> missing;
    for (std::size_t place = 0; place < lods.size(); ++place) {
        if (const std::optional<Blob> cached = context.cache.get(lod_key(hash, master, recipe, place))) {
            lods[place] = lod_from_bytes(cached->view(), master.model, recipe.tiers[place]);
        } else {
            missing.push_back(place);
        }
    }
    if (missing.empty()) return lods;
    LodMaker maker(input, plan, recipe, context);
    parallel_for(missing.size(), [&](std::size_t i) {
        lods[missing[i]] = maker.make(missing[i]);
        if (context.cache.is_on())
            context.cache.put(lod_key(hash, master, recipe, missing[i]), to_bytes(lods[missing[i]]));
    });
    return lods;
}

}  // namespace shipshape
