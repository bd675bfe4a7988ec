#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

/// `schemas/sprite.schema.json` as plain data. Lengths are in pixels from the unit's origin, with y down.
namespace shipshape {

constexpr const char* sprite_format = "shipshape-sprite";
constexpr const char* sprite_suffix = ".sprite.json";
constexpr int ticks_per_s = 60;
constexpr int view_count = 8;

/// The most that any length or duration may be, which keeps sums of them exact.
constexpr int sprite_reach = 1'000'000;

struct SpriteCell {
    std::string id;
    int sheet = 0;
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

struct SpriteTile {
    std::string cell;
    int x = 0;
    int y = 0;
    bool flip_x = false;
    bool flip_y = false;

    auto operator<=>(const SpriteTile&) const = default;
};

struct SpriteGrip {
    double x = 0;
    double y = 0;
    double angle_deg = 0;      ///< Clockwise.
    std::optional<int> layer;  ///< How many tiles are behind a prop; unset for all.

    auto operator<=>(const SpriteGrip&) const = default;
};

struct SpriteFrame {
    std::vector<SpriteTile> tiles;  ///< From back to front.
    std::map<std::string, SpriteGrip> grips;

    auto operator<=>(const SpriteFrame&) const = default;
};

struct SpriteSequence {
    std::vector<std::string> frames;
    std::vector<int> ticks;
    bool loops = false;
    std::vector<std::array<double, 2>> motion;  ///< Forward and up, for each frame; or empty.
    std::vector<std::pair<std::string, int>> events;
};

/// One, two or eight names: of sequences in an animation, and of frames in the idle.
struct SpriteViews {
    std::vector<std::string> dry;
    std::vector<std::string> water;
    std::optional<double> speed_px_s;
};

struct BakedScale {
    double pixels_per_m = 1;
    double height_m = 1;
    double elevation_deg = 0;
};

struct Sprite {
    std::vector<std::string> sheets;      ///< Paths from the file that holds this.
    std::vector<std::string> team_masks;  ///< Likewise: one for each sheet, or none.
    double team_brightness = 1;
    bool is_smooth = false;
    std::array<double, 2> pixel{1, 1};
    std::optional<BakedScale> baked;
    std::vector<SpriteCell> cells;
    std::map<std::string, SpriteFrame> frames;
    std::map<std::string, SpriteSequence> sequences;
    std::map<std::string, SpriteViews> animations;
    SpriteViews idle;
    std::optional<int> waterline;
    Json modes;  ///< Rows have keys of the game's own, so they are carried whole. Null when there are none.
};

/// Refuses a misspelt key, and a name that leads nowhere.
Sprite read_sprite(const Json& json);

/// With one cell, frame or sequence on each line.
std::string write_sprite(const Sprite& sprite);

}  // namespace shipshape
