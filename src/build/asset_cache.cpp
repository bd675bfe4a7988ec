#include "build/asset_cache.h"

#include "base/json.h"

namespace shipshape {

// Entries are read only by the code that wrote them, so their layout is free to change.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, rule, message, remedy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, bytes, triangles, gpu_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RungReport, tier, path, cost, triangle_target, stopped_short, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssetReport, id, source, rungs, animations_bytes, sprite_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestRung, tier, path, bytes, triangles, error, json_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestSprite, path, sheets, portrait, icon, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestAsset, source_path, source_hash, sidecar, animations, models,
                                   animations_json_bytes, sprite)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssetRecord, listing, report, warnings)

namespace {

/// A path has its file's hash in it.
std::string file_key(const std::string& path) {
    return Hasher().add("file").add(path).hex();
}

}  // namespace

std::string asset_key(const Source& source, const SourceFiles& files, const Recipe& recipe) {
    Hasher key = job_key("asset");
    key.add(source.id).add(source.relative).add(files.hash).add(files.bytes).add(source.settings.as_text);
    key.add(recipe.target)
        .add(recipe.textures)
        .add(recipe.embed_clips)
        .add(source.clips_owner)
        .add(recipe.sprite.has_value());
    for (const Tier& tier : recipe.tiers) key.add(tier.id);
    return key.hex();
}

void store_asset(Cache& cache, const std::string& key, const BuiltAsset& built) {
    if (!cache.is_on()) return;
    for (const auto& [path, bytes] : built.files) cache.put(file_key(path), bytes.view());
    cache.put(key, Json::to_cbor(built.record));
}

std::optional<BuiltAsset> recall_asset(const Cache& cache, const std::string& key, const Path& output) {
    const std::optional<Blob> entry = cache.get(key);
    if (!entry) return std::nullopt;
    BuiltAsset built{Json::from_cbor(entry->view()).get<AssetRecord>()};
    built.record.report.cached = true;
    for (const std::string& path : files_of(built.record.listing)) {
        if (std::filesystem::is_regular_file(output / path) && name_matches(path, read_file(output / path).view()))
            continue;
        const std::optional<Blob> bytes = cache.get(file_key(path));
        if (!bytes) return std::nullopt;
        built.files[path] = *bytes;
    }
    return built;
}

}  // namespace shipshape
