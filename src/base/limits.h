#pragma once

#include <cstdint>

/// Input beyond these is refused before memory is allocated for it. `docs/input.md` lists them for users.
namespace shipshape::limits {

constexpr std::uint64_t file_bytes = 2'000'000'000;
constexpr std::uint64_t json_bytes = 1'000'000'000;
constexpr std::uint64_t json_values = 20'000'000;
constexpr int json_depth = 200;
constexpr std::uint64_t accessor_elements = 100'000'000;
constexpr std::uint64_t decoded_bytes = 4'000'000'000;  ///< Geometry and keys of one model, as floats.
constexpr std::uint64_t expansion = 1'000;              ///< Decoded bytes for each byte of input,
constexpr std::uint64_t free_expansion = 256'000'000;   ///< beyond this many.
constexpr std::uint64_t drawn_vertices = 200'000'000;   ///< Every node and instance counted.
constexpr std::uint64_t nodes = 1'000'000;
constexpr int node_depth = 1'000;
constexpr std::uint64_t attributes = 256;           ///< Of one primitive. A GPU takes sixteen.
constexpr std::uint64_t morph_targets = 4'096;      ///< Of one mesh. Each is a pose to measure.
constexpr std::uint64_t morph_weights = 1'000'000;  ///< Over all nodes. Every pose holds them all.
constexpr std::uint64_t material_path = 1'000;      ///< Characters of nested keys, which each texture slot copies.
constexpr std::uint64_t zip_entries = 10'000;
constexpr int zip_depth = 3;  ///< Archives within archives.
constexpr int image_side = 16'384;
constexpr double magnitude = 1e15;  ///< Of any coordinate, so that its square is still a finite float.

}  // namespace shipshape::limits
