#pragma once

#include <optional>

#include "geometry/adjacency.h"
#include "geometry/line.h"
#include "geometry/shaft.h"

namespace shipshape {

/// A stretch of a shaft, measured from the hub.
struct Slab {
    double back_m = 0;
    double front_m = 0;

    [[nodiscard]] double thickness_m() const { return front_m - back_m; }

    /// How far outside it; 0 within.
    [[nodiscard]] double beyond(double along_m) const { return std::max({back_m - along_m, along_m - front_m, 0.0}); }
};

/// Faces that repeat about a shaft, and how they look from it.
struct Rotor {
    Faces faces;
    Shaft shaft;
    Slab disc;              ///< What the outer half of the radius sweeps.
    double inner_m = 0;     ///< The nearest that it comes to the shaft.
    double cover = 0;       ///< The share of a turn that its outer faces fill: 1 for a wheel.
    double facing = 0;      ///< The mean squared cosine of their normals to the shaft.
    double handedness = 0;  ///< The mean product of their axial and tangential parts, without its sign: pitch.

    [[nodiscard]] Line axis() const { return {shaft.hub, shaft.direction}; }
    [[nodiscard]] bool is_pitched() const { return handedness > 0.04; }
    [[nodiscard]] bool is_round() const { return cover > 0.8 && !is_pitched(); }
};

/// With a quick fit, good to about a degree. `toward` chooses among axes that fit alike. Empty without a shaft.
std::optional<Rotor> guess_rotor(const MeshAdjacency& adjacency, Faces faces, const Vec3& toward);

/// With an exact fit that starts from `near`.
std::optional<Rotor> refit_rotor(const MeshAdjacency& adjacency, Faces faces, const Shaft& near);

/// Labels the faces that must turn and those that must stay, cuts between them, fits again, and repeats until nothing
/// changes. Empty when the fit is lost or never settles. Flagged faces always stay.
std::optional<Rotor> settle_rotor(const MeshAdjacency& adjacency, Rotor rotor, const FaceFlags& taken);

}  // namespace shipshape
