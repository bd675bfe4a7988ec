#include "cli/build_flags.h"

#include "formats/settings.h"

namespace shipshape::cli {

void define_build_flags(Command& command, BuildOptions& options, bool& no_cache) {
    command.choice("--target", target_names, options.target, "web (the default), godot or plain");
    command.choice("--textures", textures_names, options.textures,
                   "ktx2, etc1s, uastc, webp, avif, core (PNG and JPEG) or keep; by default the target's best");
    command.numbers("--tiers", options.tiers, "Which of 1024,512,256,128 to build");
    command.flag("--rebake", options.rebake,
                 "Give lighter LODs new UVs and maps where that looks better or is smaller");
    command.flag("--embed-clips", options.embed_clips, "Keep all clips in each LOD");
    command.flag("--sprites", options.sprites, "Also bake each asset's sprite, portrait and icon");
    command.flag("--flatten", options.flatten, "Merge static meshes, for fewer draw calls");
    command.repeated("--keep", "NODE", options.keep, "A name or a glob that flattening leaves alone; may be repeated");
    command.choice("--effort", effort_names, options.effort, "fast, default or best: how hard the encoders try");
    command.option("--cache", "DIR|s3://...", options.cache,
                   "Where results are kept; by default with your other caches");
    command.option("--endpoint", "URL", options.endpoint, "The server of a cache in a bucket");
    command.number("--memory", options.memory_mb,
                   "Megabytes for the assets that are open at once; by default half of all", 1'000'000'000);
    command.flag("--no-cache", no_cache, "Neither read nor write the cache");
    command.number("-j,--jobs", options.threads, "Threads; by default every core");
}

}  // namespace shipshape::cli
