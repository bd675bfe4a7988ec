#include "pipeline/recipe.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace shipshape {

bool target_reads(Target target, Textures textures) {
    if (target == Target::web || textures == Textures::core || textures == Textures::keep) return true;
    return target == Target::godot && textures == Textures::webp;
}

Compression compression_for(Target target) {
    return target == Target::web ? Compression::meshopt : Compression::none;
}

Recipe choose_recipe(const Settings& settings, const BuildOptions& options) {
    Recipe recipe{.target = options.target.value_or(settings.target),
                  .embed_clips = options.embed_clips || settings.embed_clips,
                  .locks_border = settings.locks_border};
    constexpr std::array usual{Textures::ktx2, Textures::webp, Textures::core};
    recipe.textures = usual.at(static_cast<std::size_t>(recipe.target));
    // A setting for another target than the flag's gives way to that target's own default.
    if (settings.textures && (!options.target || target_reads(recipe.target, *settings.textures)))
        recipe.textures = *settings.textures;
    recipe.textures = options.textures.value_or(recipe.textures);
    if (!target_reads(recipe.target, recipe.textures)) {
        const bool is_godot = recipe.target == Target::godot;
        fail(fmt::format(
                 "the {} target cannot have {} textures: {}", target_names.at(static_cast<std::size_t>(recipe.target)),
                 textures_names.at(static_cast<std::size_t>(recipe.textures)),
                 is_godot ? "stock Godot refuses AVIF, and draws KTX2 too dark" : "core glTF has only PNG and JPEG"),
             is_godot ? "use --textures webp, core or keep" : "use --textures core or keep");
    }
    recipe.rebake = settings.rebake;
    if (options.rebake && !settings.rebake) recipe.rebake = Rebake::if_better;
    recipe.effort = options.effort.value_or(settings.effort);
    if (settings.flatten.value_or(options.flatten)) {
        std::set<std::string> keep(settings.keep.begin(), settings.keep.end());
        keep.insert(options.keep.begin(), options.keep.end());
        recipe.keep.emplace(keep.begin(), keep.end());
    }
    if (settings.sprites.value_or(options.sprites)) recipe.sprite = settings.sprite_look;
    const std::vector<int>& wanted = options.tiers.empty() ? settings.tiers : options.tiers;
    for (const int id : wanted) {
        if (find_tier(settings.conventions, id) == nullptr)
            fail(fmt::format("there is no tier {}", id), "use 1024, 512, 256 or 128");
    }
    for (const Tier& tier : settings.conventions.tiers) {
        if (std::ranges::find(wanted, tier.id) != wanted.end()) recipe.tiers.push_back(tier);
    }
    return recipe;
}

}  // namespace shipshape
