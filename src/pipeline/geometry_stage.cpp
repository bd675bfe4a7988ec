#include "pipeline/geometry_stage.h"

#include <algorithm>

#include "lod/reduction.h"
#include "lod/simplify.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Rounding gets this much of the bound of an unsimplified LOD; the rest is for poses between those measured.
constexpr double rounding_margin = 0.8;

/// Of all that simplification reads. Materials, names and images are not among it.
std::string geometry_hash(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances) {
    Hasher hash;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        hash.add(instances[mesh].copies).add(meshes[mesh].primitives.size());
        for (const Primitive& primitive : meshes[mesh].primitives) {
            hash.add(primitive.topology).add(bytes_of(primitive.indices)).add(primitive.morphs.size());
            for (const Attribute* stream : all_streams(primitive)) hash.add(stream->name).add(bytes_of(stream->values));
            for (const Attributes& morph : primitive.morphs) hash.add(morph.size());
        }
        for (const PosedInstance& instance : instances[mesh].shapes) {
            hash.add(instance.pose)
                .add(bytes_of(instance.weights))
                .add(bytes_of(*instance.joints))
                .add(bytes_of(std::span(&instance.frame, 1)));
        }
    }
    return hash.hex();
}

}  // namespace

std::vector<LodGeometry> build_geometry(const Master& master, const Recipe& recipe, BuildContext& context) {
    const Model& model = master.model;
    const double size_m = master.unit.size_m;
    const std::vector<MeshInstances> instances = find_posed_instances(model);
    const Quantized quantized =
        quantize(model, instances, size_m, rounding_margin * master.conventions.limits.unsimplified_share * size_m,
                 recipe.target == Target::web);
    const Reduction whole = unreduced(quantized, instances);
    const auto best = static_cast<double>(std::min<std::uint64_t>(whole.triangles, master.conventions.max_triangles));

    // The nearer a pre-decimation is to the best tier, the less is left to choose from. The best effort uses none.
    const auto predecimated_triangles = static_cast<std::size_t>(
        recipe.effort == Effort::best ? 1e15 : best * (recipe.effort == Effort::fast ? 1.5 : 3));

    std::vector<Reduction> reductions(recipe.tiers.size(), whole);
    std::vector<std::uint64_t> targets;
    std::vector<std::size_t> missing;
    std::vector<std::string> keys(recipe.tiers.size());
    std::string hash;
    for (std::size_t tier = 0; tier < recipe.tiers.size(); ++tier) {
        const std::uint64_t target =
            targets.emplace_back(static_cast<std::uint64_t>(std::ceil(best * recipe.tiers[tier].triangle_share)));
        if (target >= whole.triangles) continue;
        if (hash.empty() && context.cache.is_on())
            hash = geometry_hash(model.meshes, instances) + geometry_hash(quantized.meshes, instances);
        keys[tier] = job_key("geometry")
                         .add(hash)
                         .add(size_m)
                         .add(target)
                         .add(predecimated_triangles)
                         .add(recipe.tiers[tier].error)
                         .hex();
        if (const std::optional<Blob> cached = context.cache.get(keys[tier])) {
            reductions[tier] = reduction_from_bytes(cached->view());
        } else {
            missing.push_back(tier);
        }
    }
    if (!missing.empty()) {
        const SimplifyInput input =
            prepare_simplify(model.meshes, quantized, instances, size_m, predecimated_triangles);
        parallel_for(missing.size(), [&](std::size_t i) {
            const std::size_t tier = missing[i];
            reductions[tier] = simplify(input, targets[tier], recipe.tiers[tier].error * size_m);
            context.cache.put(keys[tier], to_bytes(reductions[tier]));
        });
        context.lods_simplified += missing.size();
    }
    for (std::size_t tier = 1; tier < reductions.size(); ++tier) {
        const Reduction& above = reductions[tier - 1];
        if (above.triangles <= reductions[tier].triangles && recipe.tiers[tier - 1].error <= recipe.tiers[tier].error)
            reductions[tier] = above;
    }
    std::vector<LodGeometry> geometry(reductions.size());
    parallel_for(geometry.size(), [&](std::size_t tier) {
        geometry[tier] = {reduced(quantized.meshes, reductions[tier]), targets[tier], reductions[tier].error_m};
    });
    return geometry;
}

}  // namespace shipshape
