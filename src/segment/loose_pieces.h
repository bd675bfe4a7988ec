#pragma once

#include <vector>

#include "segment/rotor.h"

/// A modelled rotor is seldom one skin: its blades, hub, tyre and nuts may each be a piece of their own.
namespace shipshape {

/// Sets of like pieces that stand evenly round a place near `point`, as separate blades do.
std::vector<Faces> rings_of_pieces(const MeshAdjacency& adjacency, const Vec3& point, const FaceFlags& taken);

/// The same anywhere, of slender pieces.
std::vector<Faces> rings_of_blades(const MeshAdjacency& adjacency, const FaceFlags& taken);

/// Of a ring whose pieces are on two levels, as coaxial rotors' are, those on the level nearest to `point`.
Faces nearest_level(const MeshAdjacency& adjacency, const Rotor& ring, const Vec3& point);

/// Whether nothing holds its outer ends, as a rim holds spokes and a duct its struts.
bool has_free_tips(const MeshAdjacency& adjacency, const Rotor& rotor);

/// The rotor's faces, with the loose pieces that share its symmetry and are not its mast, duct or twin.
Faces with_own_pieces(const MeshAdjacency& adjacency, const Rotor& rotor, const FaceFlags& taken);

/// `faces`, with the smaller loose pieces that touch nothing else: a band round an arm, a stone in its bucket.
Faces with_riders(const MeshAdjacency& adjacency, const Faces& faces, const FaceFlags& taken);

}  // namespace shipshape
