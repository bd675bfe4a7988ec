#include "pipeline/assemble_stage.h"

namespace shipshape {

std::vector<Lod> assemble_lods(const Master& master, std::vector<LodGeometry> geometry, const TierImages& images,
                               const std::vector<Clip>& clips, const Recipe& recipe) {
    std::vector<Lod> lods;
    for (std::size_t tier = 0; tier < recipe.tiers.size(); ++tier) {
        Model model = with_content(master.model, std::move(geometry[tier].meshes), clips);
        for (std::size_t i = 0; i < images.size(); ++i) model.images[i].bytes = images[i][tier];
        lods.push_back({recipe.tiers[tier], std::move(model), geometry[tier].triangle_target,
                        geometry[tier].error_m / master.unit.size_m});
    }
    return lods;
}

}  // namespace shipshape
