#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shipshape {

/// The way that a source faces.
enum class Facing : std::uint8_t {
    plus_z,  ///< The front already.
    plus_x,
    minus_z,
    minus_x,
    by_skeleton,  ///< As a humanoid's hips show.
};

/// The axis that points up in a source.
enum class Up : std::uint8_t { plus_y, plus_z, plus_x, minus_y, minus_z, minus_x };

struct AddedSocket {
    std::string name;
    std::string bone;                  ///< In any of its usual spellings. Empty for the model's origin.
    std::array<double, 3> offset_m{};  ///< From the bone, along the model's axes, at rest and after scaling.
};

/// What is otherwise done by hand in Blender.
struct Placement {
    bool ground = false;  ///< Stand it on Y = 0, centred on the origin.
    Facing faces = Facing::plus_z;
    std::optional<double> height_m;
    std::vector<AddedSocket> sockets;
    Up up = Up::plus_y;                ///< It is stood up first, and `faces` is the way that it then faces.
    std::array<double, 3> turn_deg{};  ///< Last, about X, then Y, then Z.
};

}  // namespace shipshape
