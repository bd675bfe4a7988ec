#include "pipeline/normalize_stage.h"

#include "edit/flatten.h"
#include "geometry/weld.h"
#include "platform/threads.h"
#include "texture/image_uses.h"

namespace shipshape {

Normalized normalize(Master master, const Recipe& recipe) {
    if (recipe.keep) flatten(master.model, master.unit, *recipe.keep);
    std::vector<Mesh>& meshes = master.model.meshes;
    parallel_for(meshes.size(), [&](std::size_t i) { std::ranges::for_each(meshes[i].primitives, weld); });
    std::vector<ImageUse> uses = separate_image_uses(master.model);
    return {std::move(master), std::move(uses)};
}

}  // namespace shipshape
