// Changes to random bytes nearly always break a GLB's lengths or its JSON, and so never get past the reader. These
// keep both whole most of the time.
#include <algorithm>
#include <limits>
#include <random>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/json.h"
#include "gltf/glb.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace shipshape::test {
namespace {

using Dice = std::minstd_rand;

constexpr std::array edge_numbers{0.0,  1.0,   2.0, 3.0,  4.0,  -1.0,  0.5,    255.0,  65536.0, 2e9,    1e-40, 1e-20,
                                  1e-6, 100.0, 1e7, 1e14, 1e38, -1e14, 5120.0, 5121.0, 5122.0,  5123.0, 5125.0};

const auto& one_of(const auto& list, Dice& dice) {
    return list[dice() % list.size()];
}

void list_values(Json& value, std::vector<Json*>& values) {
    values.push_back(&value);
    if (!value.is_structured()) return;
    for (Json& member : value) list_values(member, values);
}

void mutate_text(std::string& text) {
    const std::size_t size = text.size();
    text.resize(size + 64);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
}

/// Drops a member, or takes one from `donor`, or repeats one.
void mutate_members(Json& value, const Json& donor, Dice& dice) {
    const auto any_member = [&](auto& owner) { return std::next(owner.begin(), dice() % owner.size()); };
    if (dice() % 2 == 0) {
        value.erase(any_member(value));
    } else if (value.is_array()) {
        value.push_back(Json(*any_member(value)));
    } else if (donor.is_object() && !donor.empty()) {
        const auto member = any_member(donor);
        value[member.key()] = *member;
    }
}

void mutate_value(Json& root, Dice& dice) {
    std::vector<Json*> values;
    list_values(root, values);
    Json& value = *one_of(values, dice);
    const Json donor = *one_of(values, dice);
    if (value.empty() || dice() % 10 == 0 || (value.is_string() && donor.is_string())) {
        value = donor;
    } else if (value.is_number()) {
        value = dice() % 2 == 0 ? one_of(edge_numbers, dice) : value.get<double>() + (dice() % 2 == 0 ? 1 : -1);
    } else if (value.is_string()) {
        mutate_text(value.get_ref<std::string&>());
    } else if (value.is_structured()) {
        mutate_members(value, donor, dice);
    }
}

/// In place, so that every view stays where it is.
void mutate_binary(Bytes& binary, Dice& dice) {
    const std::size_t offset = dice() % (binary.size() / 4) * 4;
    const std::size_t room = std::min<std::size_t>(binary.size() - offset, 64);
    if (dice() % 2 == 0) {
        LLVMFuzzerMutate(binary.data() + offset, room, room);
        return;
    }
    const float number =
        dice() % 20 == 0 ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(one_of(edge_numbers, dice));
    const std::size_t end = offset + (dice() % 3 == 0 ? room : 4);
    for (std::size_t at = offset; at + 4 <= end; at += 4) std::memcpy(binary.data() + at, &number, 4);
}

Bytes mutated(const Blob& file, Dice& dice) {
    const bool is_glb = file_kind(file.view()) == FileKind::glb;
    const GlbChunks chunks = is_glb ? split_glb(file) : GlbChunks{file, {}};
    std::string text(text_of(chunks.json.view()));
    Bytes binary(chunks.binary.view().begin(), chunks.binary.view().end());
    if (const auto roll = dice() % 10; roll < 3 && binary.size() >= 4) {
        mutate_binary(binary, dice);
    } else if (roll == 3) {
        mutate_text(text);
    } else {
        Json json = parse_json(bytes_of(text));
        mutate_value(json, dice);
        text = to_json_text(json);
    }
    return is_glb ? join_glb(text, binary) : Bytes(text.begin(), text.end());
}

}  // namespace
}  // namespace shipshape::test

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned int seed) {
    using namespace shipshape;
    test::Dice dice(seed);
    Bytes result;
    if (dice() % 25 != 0) attempt("", [&] { result = test::mutated(Blob(Bytes(data, data + size)), dice); });
    if (result.empty() || result.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
    std::ranges::copy(result, data);
    return result.size();
}
