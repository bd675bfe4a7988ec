#include <algorithm>

#include "gltf/reader.h"
#include "model/node_pointer.h"

namespace shipshape {
namespace {

/// A pointer to a node's own transform or weights is an ordinary track under another spelling.
void recognise_node_pointer(Track& track, std::size_t node_count) {
    const std::optional<NodePointer> pointer = parse_node_pointer(track.pointer);
    if (!pointer || std::cmp_greater_equal(pointer->node, node_count)) return;
    const auto channel = std::ranges::find(channel_names, pointer->property) - channel_names.begin();
    if (channel >= static_cast<int>(Channel::pointer)) return;
    track.node = pointer->node;
    track.channel = static_cast<Channel>(channel);
    track.pointer.clear();
}

void read_keys(const Field& sampler, Accessors& accessors, Track& track) {
    if (!accessors.has_data()) {
        const Field input = accessors.declaration(sampler["input"]);
        for (const char* end : {"min", "max"}) {
            const std::vector<float> bound = read_floats(input[end]);
            track.times_s.push_back(bound.empty() ? 0 : bound.front());
        }
        return;
    }
    Stream times = accessors.stream(sampler["input"]);
    if (times.width != 1 || times.values.empty()) sampler["input"].refuse("must name an accessor of times");
    track.times_s = std::move(times.values);
    track.keys = accessors.stream(sampler["output"]);
    if (track.channel != Channel::pointer) track.keys.storage = Storage::float32;
    const std::size_t tuples = track.times_s.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
    if (track.keys.width == 1) track.keys.width = std::max<std::size_t>(track.keys.values.size() / tuples, 1);
}

Clip read_clip(const Field& field, Reader& reader) {
    Clip clip{.name = field["name"].text_or(""), .carried = read_carried(field, reader)};
    const Field samplers = field["samplers"];
    const std::vector<std::string_view> channels(channel_names.begin(), channel_names.end());
    const std::vector<std::string_view> interpolations(interpolation_names.begin(), interpolation_names.end());
    for (const Field& channel : field["channels"].items()) {
        const Field target = channel["target"];
        Track track;
        if (const Field pointer = target["extensions"][pointer_extension]) {
            track.channel = Channel::pointer;
            track.pointer = pointer["pointer"].text();
            recognise_node_pointer(track, reader.model.nodes.size());
        } else if (target["node"]) {
            track.node = target["node"].index(reader.model.nodes.size());
            track.channel = static_cast<Channel>(target["path"].choice({channels.begin(), channels.end() - 1}));
        } else {
            read_carried(target, reader);
            continue;
        }
        const Field sampler = samplers.item(channel["sampler"].index(samplers.size()));
        if (const Field name = sampler["interpolation"])
            track.interpolation = static_cast<Interpolation>(name.choice(interpolations));
        track.extras = text_of(channel["extras"]);
        track.sampler_extras = text_of(sampler["extras"]);
        // Any number of channels may name one sampler, and each gets a copy.
        reader.repeated_text.charge(track.sampler_extras.size());
        read_keys(sampler, reader.accessors, track);
        clip.tracks.push_back(std::move(track));
    }
    return clip;
}

}  // namespace

void read_clips(Reader& reader) {
    for (const Field& field : reader.document["animations"].items())
        reader.model.clips.push_back(read_clip(field, reader));
}

}  // namespace shipshape
