#include "pipeline/lod_stage.h"

#include "pipeline/encode_stage.h"
#include "pipeline/lod_cache.h"
#include "pipeline/lod_maker.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

std::string lod_key(const std::string& input_hash, const Master& master, const Recipe& recipe, LodJob job) {
    const Conventions& conventions = master.conventions;
    Hasher key = job_key("LOD");
    key.add(input_hash)
        .add(master.unit.size_m)
        .add(conventions.max_triangles)
        .add(conventions.limits.unsimplified_share);
    key.add(recipe.target).add(recipe.textures).add(recipe.effort).add(recipe.locks_border).add(job.place == 0);
    key.add(recipe.rebake.value_or(Rebake::never)).add(job.thrift);
    const Tier& own = recipe.tiers[job.place];
    key.add(own.id).add(own.texture_side).add(own.is_side_chosen);
    // A tier's collapses go on from those of the tiers above it.
    for (const Tier& tier : conventions.tiers) {
        if (tier.id >= own.id || job.thrift > 0)
            key.add(tier.triangle_share).add(tier.error).add(tier.psnr_db).add(tier.worst_patch);
    }
    return key.hex();
}

/// Makes LODs, or takes them from the cache. Nothing dear is done until one is missing.
class LodSupply {
public:
    LodSupply(const Normalized& input, const Recipe& recipe, BuildContext& context)
        : input_(input),
          recipe_(recipe),
          context_(context),
          plan_(plan_lods(input.master, recipe)),
          hash_(context.cache.is_on() ? lod_input_hash(input.master.model, plan_.instances, plan_.view_poses) : "") {}

    std::vector<Lod> get(const std::vector<LodJob>& jobs) {
        const Master& master = input_.master;
        std::vector<Lod> lods(jobs.size());
        std::vector<std::size_t> missing;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (const std::optional<Blob> cached = context_.cache.get(lod_key(hash_, master, recipe_, jobs[i]))) {
                lods[i] = lod_from_bytes(cached->view(), master.model, recipe_.tiers[jobs[i].place]);
            } else {
                missing.push_back(i);
            }
        }
        if (!missing.empty() && !maker_) maker_.emplace(input_, plan_, recipe_, context_);
        parallel_for(missing.size(), [&](std::size_t i) {
            const LodJob job = jobs[missing[i]];
            const Lod& lod = lods[missing[i]] = maker_->make(job);
            if (context_.cache.is_on()) context_.cache.put(lod_key(hash_, master, recipe_, job), to_bytes(lod));
        });
        return lods;
    }

private:
    const Normalized& input_;
    const Recipe& recipe_;
    BuildContext& context_;
    LodPlan plan_;
    std::string hash_;
    std::optional<LodMaker> maker_;
};

/// Takes ever thriftier LODs until one is within the budget. None that breaks a bound is taken.
void meet_budget(Lod& lod, std::size_t place, LodSupply& supply, Target target, const std::vector<Clip>& clips) {
    const auto bytes_of = [&](const Lod& one) {
        return file_bytes(with_content(one.model, one.model.meshes, clips), target);
    };
    std::uint64_t bytes = bytes_of(lod);
    for (int thrift = 1; thrift <= most_thrift && bytes > lod.tier.max_bytes; ++thrift) {
        Lod other = std::move(supply.get({{place, thrift}}).front());
        const std::uint64_t other_bytes = bytes_of(other);
        if (other_bytes >= bytes || !meets(other.appearance, other.tier)) continue;
        lod = std::move(other);
        bytes = other_bytes;
    }
}

}  // namespace

std::vector<Lod> build_lods(const Normalized& input, const Recipe& recipe, const EmbeddedClips& clips,
                            BuildContext& context) {
    LodSupply supply(input, recipe, context);
    std::vector<LodJob> jobs(recipe.tiers.size());
    for (std::size_t place = 0; place < jobs.size(); ++place) jobs[place].place = place;
    std::vector<Lod> lods = supply.get(jobs);
    for (std::size_t place = 0; place < lods.size(); ++place) {
        if (recipe.tiers[place].max_bytes > 0) meet_budget(lods[place], place, supply, recipe.target, clips());
    }
    return lods;
}

}  // namespace shipshape
