#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/formats.h"
#include "shipshape/problem.h"

namespace shipshape {

/// One of `count` shares of a library, which take about equally long.
struct Shard {
    int index = 1;  ///< From 1 to `count`; 0 means `count`.
    int count = 1;
};

/// What is left unset comes from `shipshape.json`, or else from the defaults.
struct BuildOptions {
    std::filesystem::path source;  ///< One model, or a folder of them.
    std::filesystem::path output;
    std::optional<Target> target;
    std::optional<Textures> textures;
    std::vector<int> tiers;
    bool embed_clips = false;
    bool check = false;  ///< Build afresh, write nothing, and compare with `output`.
    bool use_cache = true;
    std::string cache;  ///< A folder or `s3://BUCKET/PREFIX`; by default `shipshape` in the user's cache folder.
    int threads = 0;    ///< 0 for every core.

    /// Called as each asset ends, from any thread but never twice at once.
    std::function<void(std::size_t done, std::size_t total)> on_progress;

    bool sprites = false;  ///< Bake every asset whose settings do not say otherwise.
    bool flatten = false;  ///< Likewise, merge static meshes.
    std::vector<std::string>
        keep;  ///< Names or globs of nodes that flattening leaves alone, besides the settings' own.
    std::optional<Effort> effort;
    std::optional<Shard> shard;  ///< Put only this share into the cache, and write nothing to `output`.
    std::string endpoint;        ///< Of a cache in a bucket.
    int memory_mb = 0;           ///< For the assets that are open at once; 0 for half of the machine's.
    bool rebake = false;  ///< Give lighter LODs new UVs and maps where that wins, unless the settings say otherwise.
};

struct Cost {
    std::uint64_t bytes = 0;
    std::uint64_t triangles = 0;
    std::uint64_t gpu_bytes = 0;
};

struct RungReport {
    int tier = 0;
    std::string path;  ///< Relative to the manifest.
    Cost cost;
    std::uint64_t triangle_target = 0;
    bool stopped_short = false;  ///< A bound kept it more than a tenth above its target.
    double error = 0;            ///< As a share of the bounding diagonal.
    AppearanceScore appearance;
    bool rebaked = false;  ///< It has UVs and maps of its own.
};

using LodReport = RungReport;

struct AssetReport {
    std::string id;
    Cost source;
    std::vector<LodReport> rungs;  ///< The LODs, from best to lightest.
    std::uint64_t animations_bytes = 0;
    bool cached = false;  ///< Nothing had to be made.
    std::uint64_t sprite_bytes = 0;
};

struct BuildReport {
    std::vector<AssetReport> assets;  ///< Those that were built, in order of id.
    std::vector<Problem> errors;      ///< One for each asset that was not.
    std::vector<Problem> warnings;
    std::vector<Problem> differences;  ///< Found by `check`.
    std::uint64_t textures_encoded = 0;
    std::uint64_t rungs_simplified = 0;      ///< LODs that were simplified, and not taken from the cache.
    std::vector<std::string> drawn_sprites;  ///< The ids of those that were shipped.
};

/// Writes the LODs, sidecar and manifest of every asset. Throws `Error` only for what stops them all.
BuildReport build(const BuildOptions& options);

/// Files by their relative paths, with `/` between folders.
using Files = std::map<std::string, std::vector<std::uint8_t>>;

struct BuiltModel {
    Files files;  ///< `manifest.json`, and all that it names.
    BuildReport report;
};

/// Builds the file `name` of `sources`, whose other files are what goes with it: a `.bin`, textures, `shipshape.json`.
/// The `source` and `output` of `options` are not used. Throws `Error` if it cannot be built.
BuiltModel build_model(const std::string& name, const Files& sources, BuildOptions options = {});

/// As `shipshape build --json` prints it.
std::string to_json(const BuildReport& report);

}  // namespace shipshape
