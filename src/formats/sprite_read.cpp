#include <numeric>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/field.h"
#include "base/text.h"
#include "formats/sprite.h"

namespace shipshape {
namespace {

constexpr const char* sprite_remedy = "correct it; docs/sprites.md describes the format";

double read_length(const Field& field) {
    return field.number_within(-sprite_reach, sprite_reach);
}

std::array<double, 2> read_offset(const Field& field) {
    if (field.size() != 2) field.refuse("must be two numbers: forward and up");
    return {read_length(field.item(0)), read_length(field.item(1))};
}

std::string read_id(const Field& field) {
    return field && field.json().is_number_integer() ? to_json_text(field.json()) : field.text();
}

template <class Known>
std::string among(const Known& known, const Field& field, std::string name, const char* kind) {
    if (!known.contains(name)) field.refuse(fmt::format("is {}, and there is no such {}", json_string(name), kind));
    return name;
}

template <class Known>
SpriteViews read_views(const Field& field, const Known& known, const char* kind) {
    const auto read_names = [&](const Field& list) {
        if (list.size() != 1 && list.size() != 2 && list.size() != view_count)
            list.refuse(fmt::format("must list eight {0}s, or two (front and back), or one", kind));
        std::vector<std::string> names;
        for (const Field& item : list.items()) names.push_back(among(known, item, item.text(), kind));
        return names;
    };
    SpriteViews views{read_names(field["views"])};
    if (field["water"]) views.water = read_names(field["water"]);
    if (field["speed"]) views.speed_px_s = field["speed"].number_within(1e-6, sprite_reach);
    return views;
}

SpriteFrame read_frame(const Field& field, const std::set<std::string>& cells) {
    field.allow_only({"tiles", "grips"});
    if (!field["tiles"]) field["tiles"].refuse("is missing; it must be a list");
    SpriteFrame frame;
    for (const Field& tile : field["tiles"].items()) {
        tile.allow_only({"cell", "x", "y", "flipX", "flipY"});
        frame.tiles.push_back({among(cells, tile["cell"], read_id(tile["cell"]), "cell"),
                               tile["x"].integer_within(-sprite_reach, sprite_reach),
                               tile["y"].integer_within(-sprite_reach, sprite_reach), tile["flipX"].flag_or(false),
                               tile["flipY"].flag_or(false)});
    }
    for (const auto& [name, entry] : field["grips"].members()) {
        entry.allow_only({"x", "y", "angle", "layer"});
        SpriteGrip& grip =
            frame.grips[name] = {read_length(entry["x"]), read_length(entry["y"]), entry["angle"].number_or(0)};
        if (entry["layer"]) grip.layer = entry["layer"].integer_within(0, static_cast<int>(frame.tiles.size()));
    }
    return frame;
}

SpriteSequence read_sequence(const Field& field, const Sprite& sprite) {
    field.allow_only({"frames", "ticks", "loop", "motion", "events"});
    SpriteSequence sequence{.loops = field["loop"].flag_or(false)};
    for (const Field& item : field["frames"].items())
        sequence.frames.push_back(among(sprite.frames, item, item.text(), "frame"));
    if (sequence.frames.empty()) field["frames"].refuse("must list at least one frame");
    for (const char* key : {"ticks", "motion"}) {
        if ((field[key] || key == std::string_view("ticks")) && field[key].size() != sequence.frames.size())
            field[key].refuse(fmt::format("must have one item for each frame, and so {}", sequence.frames.size()));
    }
    for (const Field& item : field["ticks"].items()) sequence.ticks.push_back(item.integer_within(1, sprite_reach));
    for (const Field& item : field["motion"].items()) sequence.motion.push_back(read_offset(item));
    const std::int64_t length = std::reduce(sequence.ticks.begin(), sequence.ticks.end(), std::int64_t{0});
    for (const Field& event : field["events"].items()) {
        event.allow_only({"name", "tick"});
        const int last = static_cast<int>(std::min<std::int64_t>(length - 1, sprite_reach));
        sequence.events.emplace_back(event["name"].text(), event["tick"].integer_within(0, last));
    }
    return sequence;
}

/// The row without the keys that are null, which count as absent everywhere else.
Json read_mode(const Field& row, const Sprite& sprite) {
    if (row["animation"]) among(sprite.animations, row["animation"], row["animation"].text(), "animation");
    if (row["prop"]) among(sprite.frames, row["prop"], row["prop"].text(), "frame");
    if (row["launch"]) read_offset(row["launch"]);
    Json kept = Json::object();
    for (const auto& [key, value] : row.members()) {
        if (value) kept[key] = key == "grip" || key == "rig" ? Json(value.text()) : value.json();
    }
    return kept;
}

void read_pictures(const Field& root, Sprite& sprite) {
    for (const Field& sheet : root["sheets"].items()) {
        sheet.allow_only({"image", "teamMask"});
        sprite.sheets.push_back(sheet["image"].text());
        if (sheet["teamMask"]) sprite.team_masks.push_back(sheet["teamMask"].text());
    }
    if (!sprite.team_masks.empty() && sprite.team_masks.size() < sprite.sheets.size())
        root["sheets"].refuse("must each have a teamMask, if one has");
    if (root["teamBrightness"]) sprite.team_brightness = root["teamBrightness"].number_within(0, 1000);
    if (sprite.sheets.empty()) root["sheets"].refuse("must list at least one sheet");
    sprite.is_smooth = root["filter"] && root["filter"].choice({"nearest", "linear"}) == 1;
    if (const Field pixel = root["pixel"]) {
        if (pixel.size() != 2) pixel.refuse("must be two numbers: a width and a height");
        sprite.pixel = {pixel.item(0).number_within(0.01, 100), pixel.item(1).number_within(0.01, 100)};
    }
    if (const Field baked = root["baked"]) {
        baked.allow_only({"pixelsPerMetre", "height", "elevation"});
        sprite.baked = {baked["pixelsPerMetre"].number_within(1e-30, 1e30), baked["height"].number_within(1e-30, 1e30),
                        baked["elevation"].number()};
    }
    std::set<std::string> cells;
    for (const Field& cell : root["cells"].items()) {
        cell.allow_only({"id", "sheet", "x", "y", "w", "h"});
        sprite.cells.push_back({read_id(cell["id"]), cell["sheet"] ? cell["sheet"].index(sprite.sheets.size()) : 0,
                                cell["x"].integer_within(0, sprite_reach), cell["y"].integer_within(0, sprite_reach),
                                cell["w"].integer_within(1, sprite_reach), cell["h"].integer_within(1, sprite_reach)});
        if (!cells.insert(sprite.cells.back().id).second) cell["id"].refuse("is that of an earlier cell too");
    }
    for (const auto& [name, frame] : root["frames"].members()) sprite.frames[name] = read_frame(frame, cells);
}

}  // namespace

Sprite read_sprite(const Json& json) {
    const Field root(json, sprite_remedy);
    static_cast<void>(root["format"].choice({sprite_format}));
    if (const std::uint64_t version = root["version"].whole(); version != 1)
        fail(fmt::format("it is a sprite of version {}, and this release reads version 1", version),
             "upgrade Shipshape");
    root.allow_only({"$schema", "format", "version", "sheets", "filter", "pixel", "baked", "cells", "frames",
                     "sequences", "animations", "idle", "waterline", "modes", "teamBrightness"});
    Sprite sprite;
    read_pictures(root, sprite);
    for (const auto& [name, field] : root["sequences"].members()) sprite.sequences[name] = read_sequence(field, sprite);
    for (const auto& [name, field] : root["animations"].members()) {
        field.allow_only({"views", "water", "speed"});
        sprite.animations[name] = read_views(field, sprite.sequences, "sequence");
    }
    root["idle"].allow_only({"views", "water"});
    sprite.idle = read_views(root["idle"], sprite.frames, "frame");
    if (root["waterline"]) sprite.waterline = root["waterline"].integer_within(-sprite_reach, 0);
    for (const auto& [name, row] : root["modes"].members()) sprite.modes[name] = read_mode(row, sprite);
    return sprite;
}

}  // namespace shipshape
