#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "formats/rule_revisions.h"
#include "shipshape/formats.h"

namespace shipshape {

constexpr const char* manifest_name = "manifest.json";

struct ManifestLod {
    int tier = 0;
    std::string path;
    std::uint64_t bytes = 0;
    std::uint64_t triangles = 0;
    double error = 0;
    std::uint64_t json_bytes = 0;  ///< Of its JSON chunk, so that one range request can fetch that; 0 when unknown.
    std::optional<AppearanceScore> appearance;
    bool is_rebaked = false;
};

/// What takes the team's colour in each of a sprite's images.
struct ManifestTeamMasks {
    std::vector<std::string> sheets;  ///< Empty when nothing does.
    std::string portrait;
    std::string icon;
    double brightness = 1;
};

struct ManifestSprite {
    std::string path;  ///< Of its data; empty when there is no sprite.
    std::vector<std::string> sheets;
    std::string portrait;  ///< Empty for one that was drawn.
    std::string icon;
    std::uint64_t bytes = 0;  ///< Of them all.
    ManifestTeamMasks team;
};

/// A sprite that was drawn, and has no model.
struct ManifestDrawn {
    std::string source_path;
    std::string source_hash;
    ManifestSprite sprite;
};

/// Paths are relative to the manifest, and never leave its folder.
struct ManifestAsset {
    std::string source_path;  ///< Relative to the source folder.
    std::string source_hash;
    std::string sidecar;
    std::string animations;  ///< Empty when the LODs hold all the clips.
    std::vector<ManifestLod> models;
    std::uint64_t animations_json_bytes = 0;
    ManifestSprite sprite;
    bool is_flattened = false;
    std::vector<std::string> keep;    ///< What flattening left alone.
    int rules = first_rule_revision;  ///< The revision that its sidecar follows.
    std::string settings_hash;        ///< Of the settings that applied to it. Empty when that is not known.
};

struct Manifest {
    std::map<std::string, ManifestAsset> assets;
    std::map<std::string, ManifestDrawn> sprites;
    std::string flags;  ///< A JSON object of those that shaped its files. Empty with none.
};

OrderedJson to_json(const AppearanceScore& score);

/// Refuses another program's manifest, and one from a newer release.
Manifest read_manifest(ByteView bytes);
std::string write_manifest(const Manifest& manifest);

/// Every file that an asset names, each once.
std::vector<std::string> files_of(const ManifestAsset& asset);
std::vector<std::string> files_of(const ManifestSprite& sprite);
std::set<std::string> files_of(const Manifest& manifest);

/// The media type of a file that `build` writes; empty for any other name.
std::string_view shipped_media_type(std::string_view name);

/// As a name has it.
std::string short_hash(ByteView bytes);

/// `stem.hash.extension`, where the hash is of `bytes`.
std::string hashed_name(const std::string& stem, ByteView bytes, std::string_view extension);

/// Whether `build` could have given a file this name.
bool is_hashed_name(std::string_view name);

/// Whether the hash in a name made by `hashed_name` is that of `bytes`.
bool name_matches(std::string_view name, ByteView bytes);

}  // namespace shipshape
