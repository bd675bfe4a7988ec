#include "model/mesh.h"

#include <algorithm>

namespace shipshape {
namespace {

template <class List>
auto* find_in(List& attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

template <class Pointer, class Owner>
std::vector<Pointer> streams_of(Owner& primitive) {
    std::vector<Pointer> streams;
    for (auto& attribute : primitive.attributes) streams.push_back(&attribute);
    for (auto& morph : primitive.morphs) {
        for (auto& attribute : morph) streams.push_back(&attribute);
    }
    return streams;
}

}  // namespace

const Attribute* find(const Attributes& attributes, std::string_view name) {
    return find_in(attributes, name);
}

Attribute* find(Attributes& attributes, std::string_view name) {
    return find_in(attributes, name);
}

void add_attribute(Primitive& primitive, Stream stream, const char* name) {
    const auto place = std::ranges::lower_bound(primitive.attributes, name, {}, &Attribute::name);
    primitive.attributes.insert(place, {std::move(stream), name});
}

std::vector<InfluenceSet> influence_sets(const Primitive& primitive) {
    std::vector<InfluenceSet> sets;
    while (true) {
        const std::string number = std::to_string(sets.size());
        const InfluenceSet set{find(primitive.attributes, "JOINTS_" + number),
                               find(primitive.attributes, "WEIGHTS_" + number)};
        if (set.joints == nullptr || set.weights == nullptr) return sets;
        sets.push_back(set);
    }
}

std::vector<const Attribute*> deforming_streams(const Primitive& primitive) {
    std::vector<const Attribute*> streams;
    for (const InfluenceSet& set : influence_sets(primitive)) streams.insert(streams.end(), {set.joints, set.weights});
    for (const Attributes& morph : primitive.morphs) {
        if (const Attribute* offsets = find(morph, "POSITION")) streams.push_back(offsets);
    }
    return streams;
}

std::vector<const Attribute*> all_streams(const Primitive& primitive) {
    return streams_of<const Attribute*>(primitive);
}

std::vector<Attribute*> all_streams(Primitive& primitive) {
    return streams_of<Attribute*>(primitive);
}

Stream gathered(const Stream& stream, std::span<const std::uint32_t> picks) {
    std::vector<float> picked(picks.size() * stream.width);
    float* to = picked.data();
    for (const std::uint32_t pick : picks) {
        for (const float value : stream.at(pick)) *to++ = value;
    }
    return {stream.width, std::move(picked), stream.storage, stream.precision};
}

void keep_vertices(Primitive& primitive, std::span<const std::uint32_t> picks) {
    for (Attribute* stream : all_streams(primitive)) stream->values = gathered(*stream, picks).values;
}

std::size_t triangle_count(const Mesh& mesh) {
    std::size_t count = 0;
    for (const Primitive& primitive : mesh.primitives) count += primitive.triangle_count();
    return count;
}

}  // namespace shipshape
