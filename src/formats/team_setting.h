#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"

namespace shipshape {

/// What takes the team's colour. With nothing set, that is guessed.
struct TeamSetting {
    std::optional<std::array<std::uint8_t, 3>> color;  ///< sRGB.
    double tolerance = 0.35;
    std::vector<std::string> materials;  ///< Names or globs; empty for all.
    std::string mask;                    ///< An image, from the source folder.
};

/// `"auto"`, a colour, an object, or `false` for none.
std::optional<TeamSetting> read_team_setting(const Field& field);

}  // namespace shipshape
