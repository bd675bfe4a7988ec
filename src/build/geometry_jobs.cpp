#include "build/geometry_jobs.h"

#include <algorithm>

#include "base/parallel.h"
#include "optimize/simplify.h"

namespace shipshape {
namespace {

/// Rounding gets this much of the bound of an unsimplified rung; the rest is for poses between those measured.
constexpr double rounding_margin = 0.8;

/// Of all that simplification reads. Materials, names and images are not among it.
std::string geometry_hash(const std::vector<Mesh>& meshes, const std::vector<MeshShowings>& showings) {
    Hasher hash;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        hash.add(showings[mesh].copies).add(meshes[mesh].primitives.size());
        for (const Primitive& primitive : meshes[mesh].primitives) {
            hash.add(primitive.topology).add(bytes_of(primitive.indices)).add(primitive.morphs.size());
            for (const Attribute* stream : all_streams(primitive)) hash.add(stream->name).add(bytes_of(stream->values));
            for (const Attributes& morph : primitive.morphs) hash.add(morph.size());
        }
        for (const Showing& showing : showings[mesh].shapes) {
            hash.add(showing.pose)
                .add(bytes_of(showing.weights))
                .add(bytes_of(*showing.joints))
                .add(bytes_of(std::span(&showing.frame, 1)));
        }
    }
    return hash.hex();
}

}  // namespace

GeometryLadder build_geometry(const Master& master, const Recipe& recipe, Workshop& workshop) {
    const Model& model = master.model;
    const double size_m = master.unit.size_m;
    const std::vector<MeshShowings> showings = find_showings(model);
    Quantized quantized =
        quantize(model, showings, size_m, rounding_margin * master.conventions.limits.unsimplified_share * size_m,
                 recipe.target == Target::web);
    const Reduction whole = unreduced(quantized, showings);
    const auto best = static_cast<double>(std::min<std::uint64_t>(whole.triangles, master.conventions.max_triangles));

    // The nearer a draft is to the best tier, the less is left to choose from. The best effort uses none.
    const auto draft_triangles = static_cast<std::size_t>(
        recipe.effort == Effort::best ? 1e15 : best * (recipe.effort == Effort::fast ? 1.5 : 3));

    GeometryLadder ladder{.tiers = std::vector(recipe.tiers.size(), whole)};
    std::vector<std::size_t> missing;
    std::vector<std::string> keys(recipe.tiers.size());
    std::string hash;
    for (std::size_t tier = 0; tier < recipe.tiers.size(); ++tier) {
        const std::uint64_t target = ladder.targets.emplace_back(
            static_cast<std::uint64_t>(std::ceil(best * recipe.tiers[tier].triangle_share)));
        if (target >= whole.triangles) continue;
        if (hash.empty() && workshop.cache.is_on())
            hash = geometry_hash(model.meshes, showings) + geometry_hash(quantized.meshes, showings);
        keys[tier] = job_key("geometry")
                         .add(hash)
                         .add(size_m)
                         .add(target)
                         .add(draft_triangles)
                         .add(recipe.tiers[tier].error)
                         .hex();
        if (const std::optional<Blob> cached = workshop.cache.get(keys[tier])) {
            ladder.tiers[tier] = reduction_from_bytes(cached->view());
        } else {
            missing.push_back(tier);
        }
    }
    if (!missing.empty()) {
        const SimplifyInput input = prepare_simplify(model.meshes, quantized, showings, size_m, draft_triangles);
        parallel_for(missing.size(), [&](std::size_t i) {
            const std::size_t tier = missing[i];
            ladder.tiers[tier] = simplify(input, ladder.targets[tier], recipe.tiers[tier].error * size_m);
            workshop.cache.put(keys[tier], to_bytes(ladder.tiers[tier]));
        });
        workshop.rungs_simplified += missing.size();
    }
    for (std::size_t tier = 1; tier < ladder.tiers.size(); ++tier) {
        const Reduction& above = ladder.tiers[tier - 1];
        if (above.triangles <= ladder.tiers[tier].triangles && recipe.tiers[tier - 1].error <= recipe.tiers[tier].error)
            ladder.tiers[tier] = above;
    }
    ladder.meshes = std::move(quantized.meshes);
    return ladder;
}

}  // namespace shipshape
