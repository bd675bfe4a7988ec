#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "formats/sprite.h"

namespace shipshape {
namespace {

using Texts = std::vector<std::string>;

std::string number(double value) {
    return fmt::format("{}", tidy(value) + 0.0);
}

std::string row(const Texts& items) {
    return fmt::format("{}", fmt::join(items, ","));
}

template <class Items, class Write>
Texts each(const Items& items, const Write& write) {
    Texts texts;
    texts.reserve(items.size());
    for (const auto& item : items) texts.push_back(write(item));
    return texts;
}

template <class Value, class Write>
Texts members(const std::map<std::string, Value>& values, const Write& write) {
    return each(values, [&](const auto& member) { return json_string(member.first) + ":" + write(member.second); });
}

std::string cell_text(const SpriteCell& cell) {
    return fmt::format(R"({{"id":{}{},"x":{},"y":{},"w":{},"h":{}}})", json_string(cell.id),
                       cell.sheet > 0 ? fmt::format(R"(,"sheet":{})", cell.sheet) : "", cell.x, cell.y, cell.width,
                       cell.height);
}

std::string tile_text(const SpriteTile& tile) {
    return fmt::format(R"({{"cell":{},"x":{},"y":{}{}{}}})", json_string(tile.cell), tile.x, tile.y,
                       tile.flip_x ? R"(,"flipX":true)" : "", tile.flip_y ? R"(,"flipY":true)" : "");
}

std::string grip_text(const SpriteGrip& grip) {
    return fmt::format(R"({{"x":{},"y":{}{}{}}})", number(grip.x), number(grip.y),
                       grip.angle_deg == 0 ? "" : R"(,"angle":)" + number(grip.angle_deg),
                       grip.layer ? fmt::format(R"(,"layer":{})", *grip.layer) : "");
}

std::string frame_text(const SpriteFrame& frame) {
    const std::string grips = frame.grips.empty() ? "" : R"(,"grips":{)" + row(members(frame.grips, grip_text)) + "}";
    return fmt::format(R"({{"tiles":[{}]{}}})", row(each(frame.tiles, tile_text)), grips);
}

std::string sequence_text(const SpriteSequence& sequence) {
    std::string text = fmt::format(R"({{"frames":[{}],"ticks":[{}],"loop":{})", row(each(sequence.frames, json_string)),
                                   fmt::join(sequence.ticks, ","), sequence.loops);
    const auto offset_text = [](const std::array<double, 2>& offset) { return "[" + row(each(offset, number)) + "]"; };
    const auto event_text = [](const std::pair<std::string, int>& event) {
        return fmt::format(R"({{"name":{},"tick":{}}})", json_string(event.first), event.second);
    };
    if (!sequence.motion.empty()) text += R"(,"motion":[)" + row(each(sequence.motion, offset_text)) + "]";
    if (!sequence.events.empty()) text += R"(,"events":[)" + row(each(sequence.events, event_text)) + "]";
    return text + "}";
}

std::string views_text(const SpriteViews& views) {
    std::string text = R"({"views":[)" + row(each(views.dry, json_string)) + "]";
    if (!views.water.empty()) text += R"(,"water":[)" + row(each(views.water, json_string)) + "]";
    if (views.speed_px_s) text += R"(,"speed":)" + number(*views.speed_px_s);
    return text + "}";
}

}  // namespace

std::string write_sprite(const Sprite& sprite) {
    Texts lines;
    const auto add = [&](const char* key, const std::string& value) {
        lines.push_back(json_string(key) + ": " + value);
    };
    const auto add_block = [&](const char* key, std::string_view brackets, const Texts& items) {
        add(key, items.empty()
                     ? std::string(brackets)
                     : fmt::format("{}\n    {}\n  {}", brackets[0], fmt::join(items, ",\n    "), brackets[1]));
    };
    add("format", json_string(sprite_format));
    add("version", "1");
    Texts sheets;
    for (std::size_t i = 0; i < sprite.sheets.size(); ++i) {
        const std::string mask = sprite.team_masks.empty() ? "" : R"(,"teamMask":)" + json_string(sprite.team_masks[i]);
        sheets.push_back(R"({"image":)" + json_string(sprite.sheets[i]) + mask + "}");
    }
    add_block("sheets", "[]", sheets);
    if (!sprite.team_masks.empty()) add("teamBrightness", number(sprite.team_brightness));
    add("filter", json_string(sprite.is_smooth ? "linear" : "nearest"));
    add("pixel", "[" + row(each(sprite.pixel, number)) + "]");
    if (const auto& baked = sprite.baked) {
        add("baked", fmt::format(R"({{"pixelsPerMetre":{},"height":{},"elevation":{}}})", number(baked->pixels_per_m),
                                 number(baked->height_m), number(baked->elevation_deg)));
    }
    if (sprite.waterline) add("waterline", std::to_string(*sprite.waterline));
    if (sprite.modes.is_object())
        add_block("modes", "{}", members(sprite.modes.get<std::map<std::string, Json>>(), to_json_text));
    add("idle", views_text(sprite.idle));
    add_block("animations", "{}", members(sprite.animations, views_text));
    add_block("sequences", "{}", members(sprite.sequences, sequence_text));
    add_block("frames", "{}", members(sprite.frames, frame_text));
    add_block("cells", "[]", each(sprite.cells, cell_text));
    return fmt::format("{{\n  {}\n}}\n", fmt::join(lines, ",\n  "));
}

}  // namespace shipshape
