#pragma once

#include <memory>
#include <vector>

#include "geometry/adjacency.h"

namespace shipshape {

/// A part has at most this share of the area of the piece or the model that it is on. More is the hull.
constexpr double most_area_share = 0.7;

/// Faces with much area behind a short rim, as anything on a stalk has.
struct Bulge {
    AreaMoments moments;
    Vec3 rim_center = Vec3::Zero();

    std::shared_ptr<const std::vector<std::uint32_t>> order;  ///< It is what hangs from face `last` of these,
    std::size_t last = 0;                                     ///< among those up to there.
};

/// Whether a rim lies where the axle of a rotor with this spread could be.
bool could_be_axle(const AreaMoments& moments, const Vec3& rim_center);

/// The bulges of a piece whose rims `could_be_axle`. One rotor gives several, with stalks of different lengths.
std::vector<Bulge> find_bulges(const MeshAdjacency& adjacency, const Piece& piece);

Faces faces_of(const MeshAdjacency& adjacency, const Bulge& bulge);

}  // namespace shipshape
