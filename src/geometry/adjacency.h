#pragma once

#include <functional>
#include <span>
#include <vector>

#include "geometry/area_moments.h"
#include "geometry/buckets.h"
#include "geometry/surface.h"

namespace shipshape {

/// Some triangles of a mesh, in rising order.
using Faces = std::vector<std::uint32_t>;

/// For each triangle of a mesh, whether it is one of some set.
using FaceFlags = std::vector<bool>;

/// From one face to a neighbour, over the edge that the first winds as `from`, `to`.
struct Link {
    std::uint32_t face;
    std::uint32_t from;
    std::uint32_t to;
};

/// Faces that hang together by their edges.
struct Piece {
    Faces faces;
    AreaMoments moments;
    Box bounds;
};

/// A surface whose triangles know their neighbours by position alone, whatever UV seams, flipped, doubled or
/// non-manifold faces it has. Its triangles keep their order.
class MeshAdjacency {
public:
    explicit MeshAdjacency(const Surface& loose);

    Surface surface;  ///< Welded.
    std::vector<Vec3> centers;
    Buckets corners_at;  ///< For each point. Corner `i` is of face `i / 3`.
    std::vector<Piece> pieces;
    std::vector<std::uint32_t> piece_of;
    Box bounds;
    double area = 0;

    [[nodiscard]] std::size_t size() const { return centers.size(); }

    [[nodiscard]] std::span<const Link> links(std::uint32_t face) const {
        return std::span(links_).subspan(first_link_[face], first_link_[face + 1] - first_link_[face]);
    }
    [[nodiscard]] double length(const Link& link) const {
        return (surface.points[link.from] - surface.points[link.to]).norm();
    }
    [[nodiscard]] Vec3 middle(const Link& link) const {
        return (surface.points[link.from] + surface.points[link.to]) / 2;
    }

private:
    void link_faces();
    void find_pieces();

    std::vector<Link> links_;
    std::vector<std::uint32_t> first_link_;
};

FaceFlags flags_of(const MeshAdjacency& adjacency, const Faces& faces);
AreaMoments moments_of(const MeshAdjacency& adjacency, const Faces& faces);
Box bounds_of(const MeshAdjacency& adjacency, const Faces& faces);

/// Those faces, with only the points that they use.
Surface surface_of(const MeshAdjacency& adjacency, const Faces& faces);

Faces united(const Faces& a, const Faces& b);
Faces without(const Faces& all, const Faces& unwanted);
bool any_flagged(const Faces& faces, const FaceFlags& flags);

/// `seeds`, and all that can be reached from them through faces that `admits`, which is asked once about each.
Faces flood(const MeshAdjacency& adjacency, Faces seeds, const std::function<bool(std::uint32_t)>& admits);

/// `faces`, parted into those that hang together.
std::vector<Faces> islands(const MeshAdjacency& adjacency, const Faces& faces);

/// The faces of a piece, from the nearest to `root` over the surface to the furthest.
std::vector<std::uint32_t> by_distance_from(const MeshAdjacency& adjacency, std::uint32_t root);

/// The nearest face that is not flagged. There must be one.
std::uint32_t nearest_face(const MeshAdjacency& adjacency, const Vec3& point, const FaceFlags& passed_over);

/// The faces that reach into `box` and are not flagged.
Faces faces_within(const MeshAdjacency& adjacency, const Box& box, const FaceFlags& passed_over);

/// How sharply the surface folds inward over a link, from 0 (flat or outward) to 1 (by 45° or more).
double concavity(const MeshAdjacency& adjacency, std::uint32_t face, const Link& link);

}  // namespace shipshape
