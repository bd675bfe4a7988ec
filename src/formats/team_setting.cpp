#include "formats/team_setting.h"

#include "formats/material_edit.h"

namespace shipshape {
namespace {

std::array<std::uint8_t, 3> read_hex_color(const Field& field, std::string_view complaint) {
    const std::string text = field.json().is_string() ? field.text() : "";
    if ((text.size() != 4 && text.size() != 7) || text[0] != '#' ||
        text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)
        field.refuse(complaint);
    const std::size_t digits = text.size() / 3;
    std::array<std::uint8_t, 3> color{};
    for (std::size_t c = 0; c < 3; ++c)
        color[c] = std::stoi(text.substr(1 + (c * digits), digits), nullptr, 16) * (digits == 1 ? 17 : 1);
    return color;
}

}  // namespace

std::optional<TeamSetting> read_team_setting(const Field& field) {
    if (field.json() == false) return std::nullopt;
    TeamSetting team;
    if (field.json() == "auto") return team;
    if (!field.json().is_object()) {
        team.color = read_hex_color(field, R"(must be "auto", a colour such as "#c02020", an object, or false)");
        return team;
    }
    field.allow_only({"color", "tolerance", "material", "mask"});
    if (field["color"]) team.color = read_hex_color(field["color"], R"(must be a colour such as "#c02020")");
    if (field["tolerance"]) team.tolerance = field["tolerance"].number_within(0.01, 1);
    if (const Field names = field["material"])
        team.materials = names.json().is_array() ? names.texts() : std::vector{names.text()};
    if (field["mask"]) team.mask = read_source_path(field["mask"]);
    if (field["mask"] && team.color) field["mask"].refuse(R"(and "color" both say what takes the colour; give one)");
    return team;
}

}  // namespace shipshape
