#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cad/manifest.h"
#include "geometry/surface.h"

/// The SCAD that we write. Only a manifest's code goes into it: no name and no path.
namespace shipshape::scad {

/// What every script includes the source as.
constexpr std::string_view source_alias = "shipshape-source.scad";

enum class Code : std::uint8_t { expression, prefix, statement };

/// Why this text could not stand in a script without changing what is round it; empty when it can.
std::string flaw_in(std::string_view code, Code kind);

bool is_variable_name(std::string_view name);

/// Draws only `call`, with all of the source in scope; for an empty call, what the source draws itself.
std::string drawing_script(const std::string& call, const Variables& variables);

/// A call that sends four marker cubes through `place`.
std::string marker_call(const std::string& place);

/// The matrix that put the marker cubes where they are. Empty if these are not they.
std::optional<Affine> read_markers(const Surface& cubes);

/// One line of a trial, which evaluates without making geometry.
struct Step {
    std::string subject;  ///< For messages.
    std::string code;
    bool is_expression = false;
    std::string path;  ///< Of an expression, in the manifest.
};

/// Step `i` is on line `i + 1`, and echoes `step_mark`, `i` before it runs; then an expression echoes its value.
std::string trial_script(const std::vector<Step>& steps, const Variables& variables);

constexpr std::string_view step_mark = R"(ECHO: "shipshape-step", )";
constexpr std::string_view value_mark = R"(ECHO: "shipshape-value", )";

/// What follows `value_mark`. Empty if anything in it is not a finite number.
std::optional<std::vector<double>> read_value(std::string_view echoed);

}  // namespace shipshape::scad
