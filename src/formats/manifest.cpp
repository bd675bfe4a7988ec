#include "formats/manifest.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/error.h"
#include "base/field.h"
#include "base/file_kind.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace shipshape {
namespace {

constexpr const char* manifest_format = "shipshape-manifest";
constexpr std::uint64_t manifest_version = 1;
constexpr std::size_t hash_digits = 12;

std::string read_path(const Field& field) {
    const std::string text = field.text();
    if (text.empty() || text.find('\0') != std::string::npos || leads_outside(text)) {
        field.refuse("must be a path inside the manifest's folder");
    }
    return text;
}

/// Of a sprite, or of its masks.
void read_image_paths(const Field& field, auto& images) {
    for (const Field& sheet : field["sheets"].items()) images.sheets.push_back(read_path(sheet));
    if (field["portrait"]) images.portrait = read_path(field["portrait"]);
    if (field["icon"]) images.icon = read_path(field["icon"]);
}

void add_image_paths(const auto& images, OrderedJson& entry) {
    entry["sheets"] = images.sheets;
    if (!images.portrait.empty()) entry["portrait"] = images.portrait;
    if (!images.icon.empty()) entry["icon"] = images.icon;
}

ManifestSprite read_listed_sprite(const Field& field) {
    ManifestSprite sprite{.path = read_path(field["path"]), .bytes = field["bytes"].whole()};
    read_image_paths(field, sprite);
    read_image_paths(field["teamMasks"], sprite.team);
    sprite.team.brightness = field["teamMasks"]["brightness"].number_or(1);
    return sprite;
}

void add_sprite_keys(const ManifestSprite& sprite, OrderedJson& entry) {
    entry["path"] = sprite.path;
    add_image_paths(sprite, entry);
    if (!sprite.team.sheets.empty()) {
        add_image_paths(sprite.team, entry["teamMasks"]);
        entry["teamMasks"]["brightness"] = sprite.team.brightness;
    }
    entry["bytes"] = sprite.bytes;
}

ManifestAsset read_asset(const Field& field) {
    ManifestAsset asset{field["source"]["path"].text(), field["source"]["hash"].text(), read_path(field["sidecar"])};
    if (field["animations"]) asset.animations = read_path(field["animations"]);
    asset.animations_json_bytes = field["animationsJsonBytes"].whole_or(0);
    for (const Field& lod : field["models"].items()) {
        asset.models.push_back({lod["tier"].index(1U << 20U), read_path(lod["path"]), lod["bytes"].whole(),
                                lod["triangles"].whole(), lod["error"].number(), lod["jsonBytes"].whole_or(0)});
        asset.models.back().is_rebaked = lod["rebaked"].flag_or(false);
        if (const Field score = lod["appearance"])
            asset.models.back().appearance = {score["psnr"].number(), score["worstPatch"].number()};
    }
    if (field["sprite"]) asset.sprite = read_listed_sprite(field["sprite"]);
    asset.is_flattened = static_cast<bool>(field["flatten"]);
    asset.keep = field["flatten"]["keep"].texts();
    if (field["rules"]) asset.rules = field["rules"].integer_within(first_rule_revision, 1 << 20);
    asset.settings_hash = field["settings"].text_or("");
    return asset;
}

}  // namespace

OrderedJson to_json(const AppearanceScore& score) {
    return {{"psnr", score.psnr_db}, {"worstPatch", score.worst_patch}};
}

Manifest read_manifest(ByteView bytes) {
    constexpr const char* remedy = "delete it, and build again";
    Json json;
    std::optional<Problem> damage = attempt("", [&] {
        refuse_placeholder(bytes, "the manifest");
        json = parse_json(bytes);
    });
    if (damage) {
        if (damage->message.find("LFS") == std::string::npos) damage->remedy = remedy;
        throw Error(*damage);
    }
    const Field root(json, remedy);
    if (!json.is_object() || json.value("format", Json()) != manifest_format) {
        fail("it is not a Shipshape manifest",
             "name the folder that shipshape build writes, and keep other files out of it");
    }
    if (const std::uint64_t version = root["version"].whole(); version > manifest_version) {
        fail(fmt::format("it is a manifest of version {}, and this release reads up to {}", version, manifest_version),
             "upgrade Shipshape");
    }
    Manifest manifest;
    for (const auto& [id, asset] : root["assets"].members()) manifest.assets[id] = read_asset(asset);
    for (const auto& [id, drawn] : root["sprites"].members())
        manifest.sprites[id] = {drawn["source"]["path"].text(), drawn["source"]["hash"].text(),
                                read_listed_sprite(drawn)};
    if (root["flags"]) manifest.flags = to_json_text(root["flags"].json());
    return manifest;
}

std::string write_manifest(const Manifest& manifest) {
    OrderedJson::object_t assets;
    for (const auto& [id, asset] : manifest.assets) {
        OrderedJson entry{{"source", {{"path", asset.source_path}, {"hash", asset.source_hash}}},
                          {"sidecar", asset.sidecar}};
        if (!asset.settings_hash.empty()) entry["settings"] = asset.settings_hash;
        if (asset.rules != first_rule_revision) entry["rules"] = asset.rules;
        if (!asset.animations.empty()) entry["animations"] = asset.animations;
        if (asset.animations_json_bytes > 0) entry["animationsJsonBytes"] = asset.animations_json_bytes;
        entry["models"] = OrderedJson::array();
        for (const ManifestLod& lod : asset.models) {
            entry["models"].push_back({{"tier", lod.tier},
                                       {"path", lod.path},
                                       {"bytes", lod.bytes},
                                       {"triangles", lod.triangles},
                                       {"error", lod.error}});
            if (lod.appearance) entry["models"].back()["appearance"] = to_json(*lod.appearance);
            if (lod.is_rebaked) entry["models"].back()["rebaked"] = true;
            if (lod.json_bytes > 0) entry["models"].back()["jsonBytes"] = lod.json_bytes;
        }
        if (asset.is_flattened) entry["flatten"]["keep"] = asset.keep;
        if (!asset.sprite.path.empty()) add_sprite_keys(asset.sprite, entry["sprite"]);
        assets.emplace_back(id, std::move(entry));
    }
    OrderedJson::object_t sprites;
    for (const auto& [id, drawn] : manifest.sprites) {
        OrderedJson entry{{"source", {{"path", drawn.source_path}, {"hash", drawn.source_hash}}}};
        add_sprite_keys(drawn.sprite, entry);
        sprites.emplace_back(id, std::move(entry));
    }
    OrderedJson root{{"format", manifest_format}, {"version", manifest_version}};
    if (!manifest.flags.empty()) root["flags"] = from_ordered_text(manifest.flags);
    root["assets"] = std::move(assets);
    if (!sprites.empty()) root["sprites"] = std::move(sprites);
    return to_pretty_text(root);
}

std::vector<std::string> files_of(const ManifestSprite& sprite) {
    std::vector<std::string> files{sprite.path};
    files.insert(files.end(), sprite.sheets.begin(), sprite.sheets.end());
    files.insert(files.end(), sprite.team.sheets.begin(), sprite.team.sheets.end());
    files.insert(files.end(), {sprite.portrait, sprite.icon, sprite.team.portrait, sprite.team.icon});
    std::erase(files, "");
    return files;
}

std::vector<std::string> files_of(const ManifestAsset& asset) {
    std::vector<std::string> files{asset.sidecar};
    if (!asset.animations.empty()) files.push_back(asset.animations);
    for (const ManifestLod& lod : asset.models) {
        if (std::ranges::find(files, lod.path) == files.end()) files.push_back(lod.path);
    }
    std::ranges::copy(files_of(asset.sprite), std::back_inserter(files));
    return files;
}

std::set<std::string> files_of(const Manifest& manifest) {
    std::set<std::string> files;
    for (const auto& [id, asset] : manifest.assets)
        std::ranges::copy(files_of(asset), std::inserter(files, files.end()));
    for (const auto& [id, drawn] : manifest.sprites)
        std::ranges::copy(files_of(drawn.sprite), std::inserter(files, files.end()));
    return files;
}

std::string_view shipped_media_type(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> types{{{".glb", "model/gltf-binary"},
                                                                                  {".json", "application/json"},
                                                                                  {".webp", "image/webp"},
                                                                                  {".avif", "image/avif"},
                                                                                  {".png", "image/png"}}};
    const auto found = std::ranges::find_if(types, [&](const auto& type) { return name.ends_with(type.first); });
    return found == types.end() ? "" : found->second;
}

std::string short_hash(ByteView bytes) {
    return content_hash(bytes).substr(0, hash_digits);
}

std::string hashed_name(const std::string& stem, ByteView bytes, std::string_view extension) {
    return fmt::format("{}.{}.{}", stem, short_hash(bytes), extension);
}

bool is_hashed_name(std::string_view name) {
    const std::filesystem::path path(name);
    const std::string hash = path.stem().extension().string();
    // Other tools put hashes in the names of images too, and those are not ours to delete.
    const std::string role = replaced(path.stem().stem().extension().string(), "-team", "");
    const bool is_our_image = role == ".portrait" || role == ".icon" || role.starts_with(".sheet-");
    const std::string_view type = shipped_media_type(name);
    return !type.empty() && (is_our_image || !type.starts_with("image/")) && hash.size() == 1 + hash_digits &&
           hash.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

bool name_matches(std::string_view name, ByteView bytes) {
    return name.substr(0, name.rfind('.')).ends_with("." + short_hash(bytes));
}

}  // namespace shipshape
