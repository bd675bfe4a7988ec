#include "formats/settings.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/field.h"
#include "base/file_kind.h"
#include "base/limits.h"
#include "base/text.h"
#include "contract/joint_json.h"
#include "contract/names.h"
#include "formats/merge_setting.h"
#include "platform/wildcard.h"

namespace shipshape {
namespace {

constexpr const char* settings_remedy = "correct it; docs/settings.md lists the keys and their values";

std::vector<std::string_view> asset_keys() {
    return {"target",     "textures", "tiers",         "embedClips", "skip",         "maxTriangles",
            "lods",       "ladder",   "appearance",    "lockBorder", "limits",       "partWords",
            "parts",      "sockets",  "socketAliases", "clips",      "stateAliases", "weakStateAliases",
            "animations", "ground",   "faces",         "height",     "addSockets",   "split",
            "sprites",    "effort",   "flatten",       "rebake",     "maxBytes",     "dropExtras",
            "import",     "merge",    "materials",     "up",         "turn",         "team",
            "attach",     "rig"};
}

double number_within(const Field& field, double absent, double low, double high) {
    const double value = field.number_or(absent);
    if (value < low || value > high)
        field.refuse("must be between " + to_json_text(low) + " and " + to_json_text(high));
    return value;
}

bool is_false(const Field& field) {
    return field.json() == false;
}

/// `null` could mean the default or none at all, so it is not guessed at.
void refuse_nulls(const Field& field) {
    if (!field) field.refuse("is null; give it a value, or leave it out");
    if (!field.json().is_object()) return;
    for (const auto& [key, member] : field.members()) refuse_nulls(member);
}

std::optional<Joint> read_joint_or_false(const Field& field) {
    if (is_false(field)) return std::nullopt;
    field.allow_only({"kind", "axis", "rolls", "range", "states"});
    return read_joint(field);
}

/// Puts the user's aliases first, so that they win.
void extend(std::vector<std::string>& aliases, const Field& list) {
    std::vector<std::string> added;
    for (const Field& item : list.items()) {
        added.push_back(normalised(item.text()));
        if (added.back().empty()) item.refuse("must have an ASCII letter or digit");
    }
    aliases.insert(aliases.begin(), added.begin(), added.end());
}

SocketRule& socket_rule(Conventions& conventions, const std::string& socket) {
    const auto found = std::ranges::find(conventions.sockets, socket, &SocketRule::socket);
    if (found != conventions.sockets.end()) return *found;
    return conventions.sockets.emplace_back(socket, std::vector<std::string>(), Vec3::Constant(0.5));
}

void apply_names(const Field& layer, Conventions& conventions) {
    for (const auto& [word, field] : layer["partWords"].members()) {
        if (word.empty() || first_word(word).size() != word.size()) field.refuse("must be one word");
        conventions.part_words.erase(lower_case(word));
        if (const std::optional<Joint> joint = read_joint_or_false(field))
            conventions.part_words[lower_case(word)] = *joint;
    }
    for (const auto& [name, field] : layer["parts"].members())
        conventions.part_by_node[name] = read_joint_or_false(field);
    for (const auto& [socket, list] : layer["socketAliases"].members())
        extend(socket_rule(conventions, socket).aliases, list);

    std::vector<std::string_view> sockets;
    sockets.reserve(conventions.sockets.size());
    for (const SocketRule& rule : conventions.sockets) sockets.push_back(rule.socket);
    layer["sockets"].allow_only(sockets);
    for (const auto& [socket, name] : layer["sockets"].members()) conventions.node_by_socket[socket] = name.text();

    std::vector<std::string_view> states;
    for (StateRule& rule : conventions.states) {
        states.push_back(rule.state);
        extend(rule.aliases, layer["stateAliases"][rule.state]);
        extend(rule.weak_aliases, layer["weakStateAliases"][rule.state]);
    }
    layer["stateAliases"].allow_only(states);
    layer["weakStateAliases"].allow_only(states);
    for (const auto& [clip, state] : layer["clips"].members()) {
        conventions.state_by_clip[clip] = is_false(state) ? "" : states[state.choice(states)];
    }
}

/// `false`, a PSNR, or an object with either bound.
void apply_appearance(const Field& field, Tier& tier) {
    constexpr double highest_db = 50;
    if (!field) return;
    if (is_false(field)) {
        tier.psnr_db = 0;
        tier.worst_patch = 1;
    } else if (field.json().is_object()) {
        field.allow_only({"psnr", "worstPatch"});
        tier.psnr_db = number_within(field["psnr"], tier.psnr_db, 0, highest_db);
        tier.worst_patch = number_within(field["worstPatch"], tier.worst_patch, 0.05, 1);
    } else {
        tier.psnr_db = field.number_within(0, highest_db);
    }
}

/// A number of bytes, or `false` for no budget.
void apply_budget(const Field& field, Tier& tier) {
    if (!field) return;
    tier.max_bytes = is_false(field) ? 0 : field.whole();
    if (tier.max_bytes < 1000 && !is_false(field)) field.refuse("is in bytes, and must be 1000 or more");
}

Rebake read_rebake(const Field& field) {
    if (field.json() == "auto") return Rebake::if_better;
    if (!field.json().is_boolean()) field.refuse(R"(must be "auto", true or false)");
    return is_false(field) ? Rebake::never : Rebake::always;
}

void apply_numbers(const Field& layer, Conventions& conventions) {
    conventions.max_triangles = layer["maxTriangles"].whole_or(conventions.max_triangles);
    if (conventions.max_triangles == 0) layer["maxTriangles"].refuse("must be 1 or more");
    if (layer["lods"] && layer["ladder"]) layer["ladder"].refuse("is another name for \"lods\"; give only one of them");
    const Field lods = layer[layer["ladder"] ? "ladder" : "lods"];
    lods.allow_only({"1024", "512", "256", "128"});
    const Field budget = layer["maxBytes"];
    const bool is_by_tier = budget && budget.json().is_object();
    if (is_by_tier) budget.allow_only({"1024", "512", "256", "128"});
    for (Tier& tier : conventions.tiers) {
        const Field field = lods[std::to_string(tier.id)];
        field.allow_only({"textureSide", "triangleShare", "error", "appearance", "maxBytes"});
        tier.texture_side =
            static_cast<int>(number_within(field["textureSide"], tier.texture_side, 4, limits::image_side));
        if (field["textureSide"].whole_or(0) % 4 != 0) field["textureSide"].refuse("must be a multiple of four");
        tier.triangle_share = number_within(field["triangleShare"], tier.triangle_share, 0.0001, 1);
        tier.error = number_within(field["error"], tier.error, 0.0005, 0.5);
        tier.is_side_chosen |= static_cast<bool>(field["textureSide"]);
        apply_appearance(layer["appearance"], tier);
        apply_appearance(field["appearance"], tier);
        apply_budget(is_by_tier ? budget[std::to_string(tier.id)] : budget, tier);
        apply_budget(field["maxBytes"], tier);
    }
    const Field field = layer["limits"];
    field.allow_only({"part", "socket", "angle", "motion"});
    CheckLimits& checks = conventions.limits;
    checks.part_share = number_within(field["part"], checks.part_share, 0.0001, 1);
    checks.socket_share = number_within(field["socket"], checks.socket_share, 0.0001, 1);
    checks.angle_deg = number_within(field["angle"], checks.angle_deg, 0.01, 90);
    checks.motion_share = number_within(field["motion"], checks.motion_share, 0.00001, 0.1);
}

void apply_placement(const Field& layer, Placement& placement) {
    placement.ground = layer["ground"].flag_or(placement.ground);
    if (const Field faces = layer["faces"])
        placement.faces = static_cast<Facing>(faces.choice({facing_names.begin(), facing_names.end()}));
    if (const Field up = layer["up"]) placement.up = static_cast<Up>(up.choice({up_names.begin(), up_names.end()}));
    if (const Field turn = layer["turn"]) {
        placement.turn_deg = {};
        if (turn.json().is_array()) {
            std::ranges::copy(turn.numbers(3), placement.turn_deg.begin());
        } else {
            placement.turn_deg[1] = turn.number();
        }
    }
    if (const Field height = layer["height"]) placement.height_m = number_within(height, 1, 0.001, 100'000);
    for (const auto& [name, field] : layer["addSockets"].members()) {
        field.allow_only({"bone", "offset"});
        std::erase_if(placement.sockets, [&](const AddedSocket& earlier) { return earlier.name == name; });
        AddedSocket& socket = placement.sockets.emplace_back(name, field["bone"].text_or(""));
        if (field["offset"]) std::ranges::copy(field["offset"].numbers(3), socket.offset_m.begin());
    }
}

void apply(const Field& layer, Settings& settings) {
    if (const Field target = layer["target"]) {
        settings.target = static_cast<Target>(target.choice({target_names.begin(), target_names.end()}));
    }
    if (const Field textures = layer["textures"]) {
        settings.textures = static_cast<Textures>(textures.choice({textures_names.begin(), textures_names.end()}));
    }
    if (const Field tiers = layer["tiers"]) {
        if (tiers.size() == 0) tiers.refuse("must list at least one tier");
        settings.tiers.clear();
        for (const Field& tier : tiers.items()) {
            settings.tiers.push_back(static_cast<int>(std::min<std::uint64_t>(tier.whole(), 1U << 20U)));
            if (find_tier(settings.conventions, settings.tiers.back()) == nullptr)
                tier.refuse("must be 1024, 512, 256 or 128");
        }
    }
    settings.embed_clips = layer["embedClips"].flag_or(settings.embed_clips);
    if (const Field effort = layer["effort"])
        settings.effort = static_cast<Effort>(effort.choice({effort_names.begin(), effort_names.end()}));
    if (const Field flatten = layer["flatten"]) {
        settings.flatten = flatten.json().is_object() || flatten.flag_or(false);
        if (flatten.json().is_object()) {
            flatten.allow_only({"keep"});
            std::ranges::copy(flatten["keep"].texts(), std::back_inserter(settings.keep));
        }
    }
    if (const Field sprites = layer["sprites"]) {
        settings.sprites = sprites.json().is_object() || sprites.flag_or(false);
        if (sprites.json().is_object()) apply_sprite_look(sprites, settings.sprite_look);
    }
    settings.locks_border = layer["lockBorder"].flag_or(settings.locks_border);
    if (layer["rebake"]) settings.rebake = read_rebake(layer["rebake"]);
    std::ranges::copy(layer["dropExtras"].texts(), std::back_inserter(settings.drop_extras));
    settings.skip = layer["skip"].flag_or(settings.skip);
    if (layer["animations"]) settings.animations = read_source_path(layer["animations"]);
    if (layer["import"]) settings.imports = layer["import"].flag_or(false);
    if (layer["merge"]) apply_merge_setting(layer["merge"], settings.merge);
    if (const Field materials = layer["materials"]) {
        settings.accepts_materials = is_false(materials);
        if (is_false(materials)) settings.materials.clear();
        std::ranges::move(read_material_edits(materials), std::back_inserter(settings.materials));
    }
    if (layer["team"]) settings.team = read_team_setting(layer["team"]);
    apply_attachments(layer["attach"], settings.attachments);
    settings.accepts_stance |= layer["up"] || layer["turn"] || layer["height"];
    for (const auto& [name, field] : layer["split"].members()) {
        settings.cuts.erase(name);
        if (!is_false(field)) settings.cuts.emplace(name, read_cut(name, field));
    }
    apply_placement(layer, settings.placement);
    apply_rig_setting(layer, settings.placement, settings.rig);
    apply_names(layer, settings.conventions);
    apply_numbers(layer, settings.conventions);
}

std::size_t literal_length(std::string_view glob) {
    return glob.size() - std::ranges::count(glob, '*') - std::ranges::count(glob, '?');
}

}  // namespace

void apply_sprite_look(const Field& field, SpriteLook& look) {
    field.allow_only({"size", "fps", "frames", "elevation", "format"});
    if (field["size"]) look.size = field["size"].integer_within(16, 512);
    if (field["fps"]) look.fps = field["fps"].number_within(1, 60);
    if (field["frames"]) look.frames = field["frames"].integer_within(1, 120);
    if (field["elevation"]) look.elevation_deg = field["elevation"].number_within(0, 90);
    if (const Field format = field["format"])
        look.format =
            static_cast<SpriteFormat>(format.choice({sprite_format_names.begin(), sprite_format_names.end()}));
}

struct SettingsFile::Document {
    Json json;
    Settings defaults;
    std::vector<std::string> globs;  ///< The most specific last. The file's own order is an editor's to change.
};

SettingsFile::SettingsFile(ByteView bytes) {
    refuse_placeholder(bytes, "the file");
    Document document{parse_json(bytes)};
    const Field root(document.json, settings_remedy);
    if (!document.json.is_object()) root.refuse("must be an object");
    refuse_nulls(root);
    if (root["version"].whole_or(1) != 1)
        fail("it is of a version that this release does not read", "upgrade Shipshape");
    std::vector<std::string_view> top_keys = asset_keys();
    top_keys.insert(top_keys.end(), {"$schema", "version", "assets"});
    root.allow_only(top_keys);
    apply(root, document.defaults);
    Json top = document.json;
    for (const char* key : {"$schema", "version", "assets"}) top.erase(key);
    if (!top.empty()) document.defaults.as_text = to_json_text(top);

    for (const auto& [glob, layer] : root["assets"].members()) {
        layer.allow_only(asset_keys());
        Settings trial = document.defaults;
        apply(layer, trial);
        document.globs.push_back(glob);
    }
    std::ranges::stable_sort(document.globs, {}, literal_length);
    document_ = std::make_shared<const Document>(std::move(document));
}

Settings SettingsFile::for_asset(const std::string& id) const {
    if (!document_) return {};
    Settings settings = document_->defaults;
    for (const std::string& glob : document_->globs) {
        if (!glob_matches(glob, id)) continue;
        const Field layer = Field(document_->json, settings_remedy)["assets"][glob];
        apply(layer, settings);
        if (!layer.json().empty()) settings.as_text += to_json_text(layer.json());
    }
    return settings;
}

Json SettingsFile::shared_with(const std::string& id) const {
    Json shared = Json::object();
    if (!document_) return shared;
    shared = document_->json;
    shared.erase("assets");
    for (const std::string& glob : document_->globs) {
        if (glob != id && glob_matches(glob, id)) shared.merge_patch(document_->json["assets"][glob]);
    }
    return shared;
}

bool SettingsFile::says_whether_to_merge(const std::string& id) const {
    const auto asks = [&](const std::string& glob) {
        return document_->json["assets"][glob].contains("merge") && glob_matches(glob, id);
    };
    return document_ && std::ranges::any_of(document_->globs, asks);
}

bool SettingsFile::merges_folder(const std::string& id) const {
    return says_whether_to_merge(id) && for_asset(id).merge.has_value();
}

std::vector<std::string> SettingsFile::globs() const {
    return document_ ? document_->globs : std::vector<std::string>();
}

bool glob_matches(std::string_view glob, std::string_view id) {
    if (glob == id) return true;
    const std::filesystem::path id_path(id);
    const std::vector<std::filesystem::path> names(id_path.begin(), id_path.end());
    // Whether the glob so far can account for the first `i` names.
    std::vector<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const std::filesystem::path& step : std::filesystem::path(glob)) {
        std::vector<bool> next(reached.size());
        for (std::size_t i = 0; i < next.size(); ++i) {
            next[i] = step == "**" ? reached[i] || (i > 0 && next[i - 1])
                                   : i > 0 && reached[i - 1] && wildcard_matches(step.string(), names[i - 1].string());
        }
        reached = std::move(next);
    }
    return reached.back();
}

}  // namespace shipshape
