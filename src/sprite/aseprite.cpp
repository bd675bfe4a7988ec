#include "sprite/aseprite.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "base/text.h"
#include "contract/clip_states.h"
#include "image/image.h"
#include "sprite/aseprite_frames.h"
#include "sprite/state_frames.h"

namespace shipshape {
namespace {

constexpr const char* remedy = "export it again from Aseprite, with File > Export Sprite Sheet and JSON Data";
constexpr std::size_t most_steps = 1'000'000;

/// Beyond the eight views: the two drawings of art that is mirrored, and a tag that names no side.
constexpr int front = view_count;
constexpr int back = view_count + 1;
constexpr int any_side = view_count + 2;

/// The name of a tag's animation, and the side that its last word names.
std::pair<std::string, int> split_tag(const std::string& tag) {
    static const std::map<std::string, int> sides{
        {"s", 0},     {"south", 0}, {"down", 0},      {"se", 1},        {"southeast", 1}, {"downright", 1}, {"e", 2},
        {"east", 2},  {"right", 2}, {"side", 2},      {"ne", 3},        {"northeast", 3}, {"upright", 3},   {"n", 4},
        {"north", 4}, {"up", 4},    {"nw", 5},        {"northwest", 5}, {"upleft", 5},    {"w", 6},         {"west", 6},
        {"left", 6},  {"sw", 7},    {"southwest", 7}, {"downleft", 7},  {"front", front}, {"back", back}};
    constexpr const char* separators = "_-. /";
    const std::size_t last = tag.find_last_of(separators);
    if (last == std::string::npos || last == 0) return {tag, any_side};
    const std::string word = lower_case(tag.substr(last + 1));
    const std::size_t before = tag.find_last_of(separators, last - 1);
    if (before != std::string::npos && before > 0) {
        const auto both = sides.find(lower_case(tag.substr(before + 1, last - before - 1)) + word);
        if (both != sides.end()) return {tag.substr(0, before), both->second};
    }
    return sides.contains(word) ? std::pair(tag.substr(0, last), sides.at(word)) : std::pair(tag, any_side);
}

/// Places on the timeline. Each way of a ping-pong is one repeat, and a turning point shows once.
std::vector<int> play_order(const Field& tag, std::size_t frames, std::uint64_t repeats) {
    const int from = tag["from"].index(frames);
    const int to = tag["to"].integer_within(from, static_cast<int>(frames) - 1);
    const std::size_t direction =
        tag["direction"] ? tag["direction"].choice({"forward", "reverse", "pingpong", "pingpong_reverse"}) : 0;
    std::vector<int> pass(to - from + 1);
    std::iota(pass.begin(), pass.end(), from);
    if (direction % 2 == 1) std::ranges::reverse(pass);
    const bool bounces = direction >= 2 && pass.size() > 1;
    if (repeats * pass.size() > most_steps)
        tag["repeat"].refuse("makes more than 1,000,000 frames, which is the limit");
    std::vector<int> order = pass;
    for (std::uint64_t i = 1; i < (repeats == 0 && bounces ? 2 : repeats); ++i) {
        if (bounces) std::ranges::reverse(pass);
        order.insert(order.end(), pass.begin() + (bounces ? 1 : 0), pass.end());
    }
    if (repeats == 0 && bounces) order.pop_back();
    return order;
}

/// 0 for ever. Aseprite writes it as text.
std::uint64_t read_repeats(const Field& field) {
    if (!field || !field.json().is_string()) return std::min<std::uint64_t>(field.whole_or(0), most_steps + 1);
    const std::string text = field.text();
    if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos)
        field.refuse("must be a whole number");
    return std::stoul(text);
}

/// Rounding is carried from frame to frame, so that the whole keeps its length.
SpriteSequence to_sequence(const std::vector<int>& order, const std::vector<TimelineFrame>& timeline, bool loops) {
    SpriteSequence sequence{.loops = loops};
    double owed = 0;
    for (const int place : order) {
        owed += timeline[place].duration_ms * ticks_per_s / 1000;
        sequence.frames.push_back(std::to_string(place));
        owed -= sequence.ticks.emplace_back(std::max(static_cast<int>(std::lround(owed)), 1));
    }
    return sequence;
}

std::string add_mirror_image(const std::string& name, Sprite& sprite) {
    SpriteSequence sequence = sprite.sequences.at(name);
    for (std::string& frame_name : sequence.frames) {
        SpriteFrame frame = sprite.frames.at(frame_name);
        for (SpriteTile& tile : frame.tiles)
            tile = {tile.cell, -tile.x - sprite.cells[std::stoul(tile.cell)].width, tile.y, true};
        for (auto& [socket, grip] : frame.grips) grip.x = -grip.x;
        sprite.frames[frame_name += " mirrored"] = std::move(frame);
    }
    return sprite.sequences.insert_or_assign(name + " mirrored", std::move(sequence)).first->first;
}

/// Each view takes the nearest side that is drawn, or whose mirror image is; of two, the one more from the side.
std::vector<std::string> choose_views(std::map<int, std::string> drawn, Sprite& sprite) {
    if (drawn.begin()->first >= view_count) {
        const std::string& first = drawn.begin()->second;
        return drawn.contains(front) && drawn.contains(back) ? std::vector{first, drawn[back]} : std::vector{first};
    }
    if (drawn.contains(front)) drawn.try_emplace(0, drawn[front]);
    if (drawn.contains(back)) drawn.try_emplace(4, drawn[back]);
    drawn.erase(drawn.lower_bound(view_count), drawn.end());
    for (const auto& [view, name] : std::map(drawn)) {
        const int opposite = (view_count - view) % view_count;
        if (!drawn.contains(opposite)) drawn[opposite] = add_mirror_image(name, sprite);
    }
    std::vector<std::string> views;
    for (int view = 0; view < view_count; ++view) {
        const auto distance = [&](const auto& entry) {
            const int apart = std::abs(entry.first - view);
            return std::pair(std::min(apart, view_count - apart), entry.first % 4 == 0);
        };
        views.push_back(std::ranges::min_element(drawn, {}, distance)->second);
    }
    return views;
}

/// The contract's state for each name, or nothing, as if they were a model's clips.
std::vector<ClipAssignment> file_names(const std::vector<std::string>& names, const Conventions& conventions) {
    Model model;
    for (const std::string& name : names) model.clips.emplace_back(name).tracks.emplace_back().times_s = {0, 1};
    return assign_clip_states(model, conventions);
}

void add_animations(const Field& tags, const std::vector<TimelineFrame>& timeline, const Conventions& conventions,
                    SpriteSet& set) {
    Sprite& sprite = set.sprite;
    std::vector<std::string> names;
    std::map<std::string, std::map<int, Field>> sides;
    for (const Field& tag : tags.items()) {
        const auto [name, side] = split_tag(tag["name"].text());
        if (!sides.contains(name)) names.push_back(name);
        if (sides[name].try_emplace(side, tag).second) continue;
        set.warnings.push_back(
            {"", "tag-repeated",
             "tag " + json_string(tag["name"].text()) + " says the same as an earlier one, and is passed over",
             "rename one of them"});
    }
    // A lone `jump_up` or `lie_down` is not a view of something else.
    for (std::string& name : names) {
        const auto [side, tag] = *sides[name].begin();
        if (sides[name].size() > 1 || side % 4 != 0 || side == front || sides.contains(tag["name"].text())) continue;
        sides[name = tag["name"].text()].try_emplace(any_side, tag);
    }
    const std::vector<ClipAssignment> assignments = file_names(names, conventions);
    std::size_t steps = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string& state = assignments[i].state;
        std::map<int, std::string> drawn;
        for (const auto& [side, tag] : sides[names[i]]) {
            const std::uint64_t repeats = read_repeats(tag["repeat"]);
            const std::vector<int> order = play_order(tag, timeline.size(), repeats);
            steps += order.size();
            if (steps > most_steps) tags.refuse("make more than 1,000,000 frames, which is the limit");
            sprite.sequences[drawn[side] = tag["name"].text()] =
                to_sequence(order, timeline, repeats == 0 && (state.empty() || state_repeats(state)));
        }
        sprite.animations[names[i]].dry = choose_views(std::move(drawn), sprite);
        if (!state.empty() && std::ranges::find(names, state) == names.end() && !sprite.modes.contains(state))
            sprite.modes[state]["animation"] = names[i];
    }
    if (names.empty()) {
        std::vector<int> order(timeline.size());
        std::iota(order.begin(), order.end(), 0);
        sprite.sequences[names.emplace_back("idle")] = to_sequence(order, timeline, true);
        sprite.animations["idle"].dry = names;
    }
    const std::string idle = sprite.modes.contains("idle")        ? sprite.modes["idle"]["animation"].get<std::string>()
                             : sprite.animations.contains("idle") ? "idle"
                                                                  : names.front();
    for (const std::string& sequence : sprite.animations[idle].dry)
        sprite.idle.dry.push_back(sprite.sequences[sequence].frames.front());
}

}  // namespace

SpriteSet import_aseprite(const Path& file, const Conventions& conventions) {
    const Blob text = read_file(file);
    refuse_placeholder(text.view(), "the file");
    const Json json = parse_json(text.view());
    if (json.is_object() && json.value("format", Json()) == sprite_format)
        fail("it is a Shipshape sprite already", "put it under your source folder, and shipshape build ships it");
    if (!json.is_object() || !json.contains("frames")) fail("it is neither a model nor Aseprite's JSON export", remedy);
    const Field root(json, remedy);
    const Field meta = root["meta"];

    // Old versions wrote the whole path that the sheet had on the artist's machine.
    const std::string image = meta["image"].text_or(Path(file.filename()).replace_extension("png").string());
    Sprite sprite{{image.substr(image.find_last_of("/\\") + 1)}};
    const std::vector<TimelineFrame> timeline = read_timeline(root, text.view(), sprite.cells);
    for (std::size_t i = 0; i < timeline.size(); ++i) sprite.frames[std::to_string(i)] = timeline[i].frame;
    SpriteSet set = with_sheets(std::move(sprite), file, std::filesystem::absolute(file).parent_path());
    const ImageHeader sheet = read_image_header(set.colors.sheets.front().view());
    if (const Field size = meta["size"];
        size && (size["w"].number() != sheet.width || size["h"].number() != sheet.height)) {
        fail(fmt::format("sheet {} is {} × {} pixels, and this file was made for {} × {}", set.sprite.sheets.front(),
                         sheet.width, sheet.height, size["w"].number(), size["h"].number()),
             "export the sheet and its data together");
    }
    add_animations(meta["frameTags"], timeline, conventions, set);
    return set;
}

}  // namespace shipshape
