#include "sprite/aseprite_frames.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace shipshape {
namespace {

constexpr int most_frames = 65'536;  ///< Aseprite's own file counts them in sixteen bits.

/// One picture of the sheet: a whole frame, or one layer of it.
struct Entry {
    std::string name;
    Field field;
    std::string pattern;  ///< Its name without its layer and its number.
    int layer = -1;
    int number = -1;
};

/// Aseprite's default names are `title 3.aseprite`, and with split layers `title (Layer) 3.aseprite`.
Entry read_entry(const std::string& name, const Field& field, const std::vector<Field>& layers) {
    Entry entry{name, field, name};
    for (std::size_t layer = 0; layer < layers.size() && entry.layer < 0; ++layer) {
        const std::string mark = "(" + layers[layer]["name"].text_or("") + ")";
        const std::size_t at = name.rfind(mark);
        if (at == std::string::npos) continue;
        entry.layer = static_cast<int>(layer);
        entry.pattern.erase(at, mark.size());
    }
    const std::size_t last = entry.pattern.find_last_of("0123456789");
    if (last == std::string::npos) return entry;
    const std::size_t first = entry.pattern.find_last_not_of("0123456789", last) + 1;
    if (last - first >= 9) return entry;
    entry.number = std::stoi(entry.pattern.substr(first, last + 1 - first));
    entry.pattern.replace(first, last + 1 - first, "#");
    return entry;
}

/// With split tags, the default name is `title #Tag 3.aseprite`, and frames are counted from the tag's first. Tags may
/// overlap, so a frame may come twice. Empty unless every entry is named so.
std::vector<Entry> place_split_tags(std::vector<Entry> entries, const std::vector<Field>& tags) {
    if (tags.size() * entries.size() > std::size_t{100} * most_frames) return {};
    for (Entry& entry : entries) {
        const std::string stem = entry.name.substr(0, entry.name.rfind('.'));
        const std::string counted = " " + std::to_string(entry.number);
        const auto names = [&](const Field& tag, const std::string& ending) {
            return stem.ends_with(" #" + tag["name"].text_or("") + ending);
        };
        auto tag = std::ranges::find_if(tags, [&](const Field& one) { return names(one, counted); });
        if (tag == tags.end()) {
            tag = std::ranges::find_if(tags, [&](const Field& one) { return names(one, ""); });
            entry.number = 0;
        }
        if (tag == tags.end()) return {};
        entry.number += (*tag)["from"].index(most_frames);
        if (entry.number > (*tag)["to"].index(most_frames)) return {};
    }
    const auto place = [](const Entry& entry) { return std::pair(entry.number, entry.layer); };
    std::ranges::stable_sort(entries, {}, place);
    entries.erase(std::ranges::unique(entries, {}, place).begin(), entries.end());
    return entries;
}

/// Leaves in each entry's `number` its place on the timeline.
std::vector<Entry> read_entries(const Field& root, ByteView text) {
    const Field frames = root["frames"];
    const std::vector<Field> layers = root["meta"]["layers"].items();
    const bool is_hash = frames.json().is_object();
    if (frames.json().empty() || frames.json().size() > most_frames) frames.refuse("must have from 1 to 65,536 frames");
    std::vector<Entry> entries;
    if (is_hash) {
        for (const auto& [name, field] : frames.members()) entries.push_back(read_entry(name, field, layers));
    } else {
        for (const Field& field : frames.items())
            entries.push_back(read_entry(field["filename"].text_or(""), field, layers));
    }
    if (std::vector<Entry> placed = place_split_tags(entries, root["meta"]["frameTags"].items()); !placed.empty())
        return placed;
    std::set<std::pair<int, int>> places;
    const auto is_numbered = [&](const Entry& entry) {
        return entry.pattern == entries.front().pattern && places.emplace(entry.number, entry.layer).second;
    };
    // Numbers outlive an editor that sorts the keys, and the empty frames that Aseprite was told to leave out.
    if (std::ranges::all_of(entries, is_numbered)) {
        std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.number, entry.layer); });
        std::uint64_t tagged = 0;
        for (const Field& tag : root["meta"]["frameTags"].items()) tagged = std::max(tagged, tag["to"].whole());
        const int count = entries.back().number - entries.front().number + 1;
        const int first =
            tagged >= static_cast<std::uint64_t>(count) ? std::min(entries.front().number, 0) : entries.front().number;
        for (Entry& entry : entries) entry.number -= first;
        if (entries.back().number < most_frames) return entries;
    }
    if (is_hash) {
        entries.clear();
        const OrderedJson in_order = parse_ordered_json(text);
        for (const auto& member : in_order.at("frames").items())
            entries.push_back({member.key(), frames[member.key()]});
    }
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i].number = static_cast<int>(i);
    return entries;
}

int read_pixels(const Field& field, int least = -sprite_reach / 4) {
    return field.integer_within(least, sprite_reach / 4);
}

/// The picture's x, y, width and height in the sheet. Inner padding is what its frame has more than its source, all
/// round.
std::array<int, 4> read_place(const Field& entry) {
    const Field frame = entry["frame"];
    const std::array place{read_pixels(frame["x"], 0), read_pixels(frame["y"], 0), read_pixels(frame["w"], 0),
                           read_pixels(frame["h"], 0)};
    const Field source = entry["spriteSourceSize"];
    if (!source["w"] || !source["h"]) return place;
    const int extra = place[2] - read_pixels(source["w"], 0);
    if (extra <= 0 || extra % 2 != 0 || place[3] - read_pixels(source["h"], 0) != extra) return place;
    return {place[0] + (extra / 2), place[1] + (extra / 2), place[2] - extra, place[3] - extra};
}

/// A slice's pivot, or else its middle, on the canvas in each frame. A key holds until the next, and one of no size
/// hides it.
std::vector<std::optional<std::array<int, 2>>> slice_points(const Field& slice, std::size_t frames) {
    std::map<std::uint64_t, std::optional<std::array<int, 2>>> keys{{0, std::nullopt}};
    for (const Field& key : slice["keys"].items()) {
        const Field bounds = key["bounds"];
        const int width = read_pixels(bounds["w"], 0);
        const int height = read_pixels(bounds["h"], 0);
        auto& point = keys[key["frame"].whole()];
        if (width == 0 || height == 0) continue;
        point = {read_pixels(bounds["x"]) + (key["pivot"] ? read_pixels(key["pivot"]["x"]) : width / 2),
                 read_pixels(bounds["y"]) + (key["pivot"] ? read_pixels(key["pivot"]["y"]) : height / 2)};
    }
    std::vector<std::optional<std::array<int, 2>>> points;
    points.reserve(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) points.push_back(std::prev(keys.upper_bound(frame))->second);
    return points;
}

/// Moves the frames from the canvas's corner to their origins, and gives them their grips.
void apply_slices(const Field& slices, std::vector<std::array<int, 2>> origins, std::vector<TimelineFrame>& timeline) {
    if (slices.size() > 64) slices.refuse("has more than 64 slices, which is the limit");
    for (const Field& slice : slices.items()) {
        const std::string name = slice["name"].text();
        const bool is_origin =
            lower_case(name) == "origin" || lower_case(name) == "pivot" || lower_case(name) == "anchor";
        const auto points = slice_points(slice, timeline.size());
        for (std::size_t i = 0; i < timeline.size(); ++i) {
            if (points[i] && is_origin) origins[i] = *points[i];
            if (points[i] && !is_origin) timeline[i].frame.grips[name] = {1.0 * (*points[i])[0], 1.0 * (*points[i])[1]};
        }
    }
    const auto shift = [](auto& thing, const std::array<int, 2>& origin) {
        thing.x -= origin[0];
        thing.y -= origin[1];
    };
    for (std::size_t i = 0; i < timeline.size(); ++i) {
        for (SpriteTile& tile : timeline[i].frame.tiles) shift(tile, origins[i]);
        for (auto& [name, grip] : timeline[i].frame.grips) shift(grip, origins[i]);
    }
}

}  // namespace

std::vector<TimelineFrame> read_timeline(const Field& root, ByteView text, std::vector<SpriteCell>& cells) {
    constexpr double usual_ms = 100;
    const std::vector<Entry> entries = read_entries(root, text);
    std::vector<TimelineFrame> timeline(entries.back().number + 1, {.duration_ms = usual_ms});
    std::vector<std::array<int, 2>> origins(timeline.size());
    std::map<std::array<int, 4>, std::string> known;
    for (const Entry& entry : entries) {
        const Field& field = entry.field;
        if (field["rotated"].flag_or(false))
            fail(field.path() + " is turned on its side in the sheet", "export it again without rotation");
        const std::array<int, 4> place = read_place(field);
        const Field canvas = field["sourceSize"] ? field["sourceSize"] : field["frame"];
        origins[entry.number] = {read_pixels(canvas["w"], 0) / 2, read_pixels(canvas["h"], 0)};
        TimelineFrame& made = timeline[entry.number];
        if (field["duration"]) made.duration_ms = field["duration"].number_within(0, 65'535);
        if (place[2] == 0 || place[3] == 0) continue;
        const auto [cell, is_new] = known.try_emplace(place, std::to_string(cells.size()));
        if (is_new) cells.push_back({cell->second, 0, place[0], place[1], place[2], place[3]});
        const Field trim = field["spriteSourceSize"];
        made.frame.tiles.push_back(
            {cell->second, trim ? read_pixels(trim["x"]) : 0, trim ? read_pixels(trim["y"]) : 0});
    }
    apply_slices(root["meta"]["slices"], std::move(origins), timeline);
    return timeline;
}

}  // namespace shipshape
