#include "formats/material_edit.h"

#include <filesystem>

#include "base/files.h"

namespace shipshape {
namespace {

constexpr std::array<std::pair<std::string_view, SlotKind>, 5> map_keys{
    {{"baseColorTexture", SlotKind::base_color},
     {"metallicRoughnessTexture", SlotKind::metallic_roughness},
     {"normalTexture", SlotKind::normal},
     {"occlusionTexture", SlotKind::occlusion},
     {"emissiveTexture", SlotKind::emissive}}};

template <std::size_t Count>
std::optional<std::array<double, Count>> read_shares(const Field& field) {
    if (!field) return std::nullopt;
    std::array<double, Count> shares{};
    shares.fill(1);
    for (std::size_t i = 0; i < field.numbers(field.size() == 3 ? 3 : Count).size(); ++i)
        shares[i] = field.item(i).number_within(0, 1);
    return shares;
}

MaterialEdit read_edit(const std::string& glob, const Field& field) {
    if (field.json() == "fix") return {glob, true};
    if (!field.json().is_object()) field.refuse(R"(must be "fix", or an object)");
    std::vector<std::string_view> keys{
        "fix",         "baseColorFactor", "emissiveFactor", "metallicFactor", "roughnessFactor",
        "alphaCutoff", "alphaMode",       "doubleSided"};
    for (const auto& [key, kind] : map_keys) keys.push_back(key);
    field.allow_only(keys);
    const auto share = [&](const char* key) {
        return field[key] ? std::optional(field[key].number_within(0, 1)) : std::nullopt;
    };
    MaterialEdit edit{glob,
                      field["fix"].flag_or(false),
                      read_shares<4>(field["baseColorFactor"]),
                      read_shares<3>(field["emissiveFactor"]),
                      share("metallicFactor"),
                      share("roughnessFactor"),
                      share("alphaCutoff")};
    if (const Field mode = field["alphaMode"])
        edit.alpha_mode = static_cast<AlphaMode>(mode.choice({"OPAQUE", "MASK", "BLEND"}));
    if (const Field sides = field["doubleSided"]) edit.is_double_sided = sides.flag_or(false);
    for (const auto& [key, kind] : map_keys) {
        if (const Field map = field[key]) edit.maps[kind] = map.json() == false ? "" : read_source_path(map);
    }
    return edit;
}

}  // namespace

std::string read_source_path(const Field& field) {
    std::string text = field.text();
    const std::filesystem::path path(text);
    if (leads_outside(path)) field.refuse("must be a path inside the source folder");
    return text;
}

std::vector<MaterialEdit> read_material_edits(const Field& field) {
    if (field.json() == false) return {};
    if (!field.json().is_object()) return {read_edit("*", field)};
    std::vector<MaterialEdit> edits;
    for (const auto& [name, member] : field.members()) {
        const bool is_switch = name == "fix" && member.json().is_boolean();
        edits.push_back(is_switch ? MaterialEdit{.fixes = member.flag_or(false)} : read_edit(name, member));
    }
    std::ranges::stable_sort(
        edits, {}, [](const MaterialEdit& edit) { return edit.glob.size() - std::ranges::count(edit.glob, '*'); });
    return edits;
}

}  // namespace shipshape
