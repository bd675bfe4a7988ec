#pragma once

#include <map>
#include <optional>

#include "base/field.h"
#include "model/material.h"

namespace shipshape {

/// What the settings change in the materials whose names match a glob.
struct MaterialEdit {
    std::string glob = "*";
    bool fixes = false;  ///< The faults that generators leave.
    std::optional<std::array<double, 4>> base_color;
    std::optional<std::array<double, 3>> emissive;
    std::optional<double> metallic;
    std::optional<double> roughness;
    std::optional<double> alpha_cutoff;
    std::optional<AlphaMode> alpha_mode;
    std::optional<bool> is_double_sided;
    std::map<SlotKind, std::string> maps;  ///< Files, from the source folder. An empty path removes the map.
};

/// The value of `materials`, the least specific edit first.
std::vector<MaterialEdit> read_material_edits(const Field& field);

/// Refuses one that would leave the source folder.
std::string read_source_path(const Field& field);

}  // namespace shipshape
