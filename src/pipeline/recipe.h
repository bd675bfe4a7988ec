#pragma once

#include <atomic>
#include <vector>

#include "base/cache.h"
#include "formats/settings.h"
#include "gltf/write.h"
#include "shipshape/build.h"

namespace shipshape {

/// How one asset is to be built, once flags, settings and defaults have had their say.
struct Recipe {
    Target target = Target::web;
    Textures textures = Textures::ktx2;
    std::vector<Tier> tiers;  ///< From best to lightest.
    bool embed_clips = false;
    bool locks_border = false;
    std::optional<Rebake> rebake;  ///< Unset when nobody has said.
    Effort effort = Effort::usual;
    std::optional<std::vector<std::string>> keep;  ///< Set when it is to be flattened: sorted, and each once.
    std::optional<SpriteLook> sprite;
};

/// Flags win over settings. Refuses textures that the target cannot read.
Recipe choose_recipe(const Settings& settings, const BuildOptions& options);

/// Whether a target's readers take images in this form.
bool target_reads(Target target, Textures textures);

Compression compression_for(Target target);

/// What the jobs of one build share.
struct BuildContext {
    Cache cache;
    std::atomic<std::uint64_t> textures_encoded = 0;
    std::atomic<std::uint64_t> lods_simplified = 0;
};

}  // namespace shipshape
