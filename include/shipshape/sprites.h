#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/formats.h"
#include "shipshape/problem.h"

namespace shipshape {

/// What is left unset comes from `shipshape.json`, or else from the defaults.
struct SpritesOptions {
    std::filesystem::path source;  ///< One model, a folder of them, or Aseprite's JSON export.
    std::filesystem::path output;  ///< A folder.
    std::optional<int> size;       ///< In pixels: the longest side of the model's picture at rest.
    std::optional<double> fps;
    std::optional<int> frames;  ///< The most for one state.
    std::optional<double> elevation_deg;
    std::optional<SpriteFormat> format;
    bool overwrite = false;  ///< A drawn sprite in `output` may be replaced.
    int threads = 0;         ///< 0 for every core.
};

struct SpriteReport {
    std::string id;
    std::vector<std::filesystem::path> files;  ///< The data first.
    std::vector<std::string> animations;
    std::uint64_t frames = 0;
    std::uint64_t cells = 0;
    std::uint64_t bytes = 0;  ///< Of all its files.
};

struct SpritesReport {
    std::vector<SpriteReport> sprites;
    std::vector<Problem> errors;  ///< One for each asset that has none.
    std::vector<Problem> warnings;
};

/// Bakes models into sprites, or imports one. Throws `Error` only for what stops them all.
SpritesReport sprites(const SpritesOptions& options);

/// As `shipshape sprites --json` prints it.
std::string to_json(const SpritesReport& report);

}  // namespace shipshape
