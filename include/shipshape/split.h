#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shipshape/problem.h"

namespace shipshape {

/// A place or a direction in the model's own space: metres, with Y up.
using Coordinates = std::array<double, 3>;

/// A part to cut free. It spins, unless it has an `axle` to swing about.
struct SplitPart {
    std::string name;
    Coordinates at{};                                ///< Near the hub; or, if it swings, anywhere on it.
    std::optional<double> radius_m;                  ///< Roughly.
    std::optional<Coordinates> direction;            ///< Of the shaft, roughly; of an axle, exactly, and then required.
    std::optional<Coordinates> axle;                 ///< A point of it, where the pivot goes.
    std::optional<std::array<double, 2>> range_deg;  ///< Of its swing.
    std::vector<Coordinates> include;                ///< The loose piece nearest to each of these goes with it,
    std::vector<Coordinates> exclude;                ///< or stays.
};

struct SplitOptions {
    std::filesystem::path source;
    std::filesystem::path output;   ///< A `.glb`; may be empty when there is a preview or the cut is saved.
    std::filesystem::path preview;  ///< A `.png`, or empty.
    std::vector<SplitPart> parts;   ///< Besides those that `shipshape.json` has, and in place of their namesakes.
    bool automatic = false;         ///< Also find rotors and wheels that no hint names.
    bool save = false;              ///< Record the cut in `shipshape.json`.
    std::filesystem::path library;  ///< The folder of that file. Empty for the nearest above `source` that has one.
    bool overwrite = false;         ///< `output` may be `source`.
    int threads = 0;                ///< 0 for every core.
};

struct CutPart {
    std::string name;
    bool swings = false;
    Coordinates hub{};
    Coordinates axis{};
    double radius_m = 0;
    int folds = 0;              ///< How many times it repeats in a turn; 0 if it swings or its cut was saved.
    std::size_t triangles = 0;  ///< Of the source.
    std::size_t cap_triangles = 0;
    std::size_t seams = 0;
    std::size_t pieces = 0;
    std::optional<std::array<double, 2>> free_swing_deg;  ///< How far it swings each way before it hits the hull.
    std::string color;                                    ///< In the preview.
};

struct SplitReport {
    std::vector<CutPart> parts;  ///< In order of name.
    std::filesystem::path saved_in;
    std::vector<Problem> warnings;
};

/// Cuts rotors, wheels and arms free from a fused mesh, and hangs each from an empty pivot node. Throws `Error`, and
/// then writes nothing.
SplitReport split(const SplitOptions& options);

/// As `shipshape split --json` prints it.
std::string to_json(const SplitReport& report);

}  // namespace shipshape
