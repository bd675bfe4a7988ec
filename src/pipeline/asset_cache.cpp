#include "pipeline/asset_cache.h"

#include "base/json.h"

namespace shipshape {

// Entries are read only by the code that wrote them, so their layout is free to change.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, rule, message, remedy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, bytes, triangles, gpu_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AppearanceScore, psnr_db, worst_patch)
// NOLINTBEGIN(misc-use-anonymous-namespace): argument-dependent lookup does not see into one.
static void to_json(Json& json, const std::optional<AppearanceScore>& score) {
    if (score) to_json(json, *score);
}
static void from_json(const Json& json, std::optional<AppearanceScore>& score) {
    if (!json.is_null()) score = json.get<AppearanceScore>();
}
// NOLINTEND(misc-use-anonymous-namespace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LodReport, tier, path, cost, triangle_target, stopped_short, error, appearance,
                                   rebaked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssetReport, id, source, rungs, animations_bytes, sprite_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestLod, tier, path, bytes, triangles, error, json_bytes, appearance, is_rebaked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestTeamMasks, sheets, portrait, icon, brightness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestSprite, path, sheets, portrait, icon, bytes, team)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ManifestAsset, source_path, source_hash, sidecar, animations, models,
                                   animations_json_bytes, sprite, is_flattened, keep, rules, settings_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssetRecord, listing, report, warnings)

namespace {

/// A path has its file's hash in it.
std::string file_key(const std::string& path) {
    return Hasher().add("file").add(path).hex();
}

}  // namespace

Hasher recipe_key(const Source& source, const Recipe& recipe) {
    Hasher key = job_key("asset");
    key.add(source.id).add(source.relative).add(source.settings.as_text).add(source.clips_owner);
    key.add(recipe.target)
        .add(recipe.textures)
        .add(recipe.embed_clips)
        .add(recipe.effort)
        .add(recipe.sprite.has_value());
    key.add(recipe.rebake.has_value()).add(recipe.rebake.value_or(Rebake::never));
    key.add(recipe.keep ? to_json_text(*recipe.keep) : "");
    for (const Tier& tier : recipe.tiers) key.add(tier.id);
    return key;
}

Bytes to_bytes(const AssetRecord& record) {
    return Json::to_cbor(record);
}

AssetRecord record_from_bytes(ByteView bytes) {
    auto record = Json::from_cbor(bytes).get<AssetRecord>();
    record.report.cached = true;
    return record;
}

void store_asset(Cache& cache, const std::string& key, const BuiltAsset& built) {
    if (!cache.is_on()) return;
    for (const auto& [path, bytes] : built.files) cache.put(file_key(path), bytes.view());
    cache.put(key, to_bytes(built.record));
}

std::optional<BuiltAsset> recall_asset(Cache& cache, const std::string& key, const Path& output) {
    const std::optional<Blob> entry = cache.get(key);
    if (!entry) return std::nullopt;
    BuiltAsset built{record_from_bytes(entry->view())};
    for (const std::string& path : files_of(built.record.listing)) {
        if (!output.empty() && std::filesystem::is_regular_file(output / path) &&
            name_matches(path, read_file(output / path).view()))
            continue;
        const std::optional<Blob> bytes = cache.get(file_key(path));
        if (!bytes) return std::nullopt;
        built.files[path] = *bytes;
    }
    return built;
}

}  // namespace shipshape
