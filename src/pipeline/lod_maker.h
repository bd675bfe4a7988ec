#pragma once

#include "lod/simplify.h"
#include "pipeline/lod_stage.h"
#include "pipeline/source_images.h"
#include "rebake/rebaker.h"

namespace shipshape {

/// What is quickly known of a master, and decides whether the cache has its LODs.
struct LodPlan {
    std::vector<MeshInstances> instances;
    std::vector<WorldPose> view_poses;
    std::vector<LodGoal> goals;  ///< For each tier of the conventions, down to the lightest that is needed.
    std::uint64_t triangles = 0;
};

LodPlan plan_lods(const Master& master, const Recipe& recipe);

constexpr int most_thrift = 6;

struct LodJob {
    std::size_t place = 0;  ///< Of its tier, in the recipe.
    int thrift = 0;         ///< Each step gives up more of what lies above the tier's bounds, for fewer bytes.
};

/// What all the tiers of one asset share. Its arguments must outlive it, and any thread may call it.
class LodMaker {
public:
    LodMaker(const Normalized& input, const LodPlan& plan, const Recipe& recipe, BuildContext& context);

    /// With the source's UVs, or rebaked: whichever the recipe says, or wins.
    Lod make(LodJob job);

private:
    friend class TierMaker;

    const Master& master_;
    const LodPlan& plan_;
    const Recipe& recipe_;
    BuildContext& context_;
    Quantized quantized_;
    SourceImages images_;
    PicturedSource source_;
    std::vector<AtlasPlan> atlases_;
    std::optional<Simplifier> simplifier_;
    std::optional<Rebaker> rebaker_;
};

}  // namespace shipshape
