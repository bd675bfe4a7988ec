#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/error.h"
#include "segment/necks.h"
#include "segment/rotor.h"

namespace shipshape {

/// What a person can say of a rotor at a glance.
struct RotorHint {
    Vec3 hub = Vec3::Zero();  ///< Within about half a radius.
    std::optional<double> radius_m;
    std::optional<Vec3> direction;
};

/// Finds rotors and wheels on one mesh. `taken` flags the faces that other parts have, at the time of each call.
class RotorSearch {
public:
    RotorSearch(const MeshAdjacency& adjacency, const FaceFlags& taken) : adjacency_(adjacency), taken_(taken) {}

    /// Throws, with the reason, when nothing there turns.
    Rotor near(const RotorHint& hint);

    /// Pitched propellers, rotors of three or more blades, and wheels on the ground. None shares a face with another.
    std::vector<Rotor> all(Problems& warnings);

private:
    const std::vector<Bulge>& bulges_of(std::size_t piece);
    std::vector<Rotor> guesses_near(const RotorHint& hint);

    const MeshAdjacency& adjacency_;
    const FaceFlags& taken_;
    std::map<std::size_t, std::vector<Bulge>> bulges_;
};

/// Round, on a level axle, and reaching the ground.
bool is_road_wheel(const MeshAdjacency& adjacency, const Rotor& rotor);

}  // namespace shipshape
