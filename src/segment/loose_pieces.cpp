#include "segment/loose_pieces.h"

#include <algorithm>
#include <set>

#include <Eigen/Eigenvalues>

#include "geometry/symmetry.h"
#include "segment/touch.h"

namespace shipshape {
namespace {

using Pieces = std::vector<const Piece*>;

constexpr std::size_t most_blades = 32;

bool are_alike(double a, double b, double share) {
    return std::abs(a - b) <= share * std::max(a, b);
}

bool are_alike(const Piece& a, const Piece& b) {
    return are_alike(a.moments.area, b.moments.area, 0.06) &&
           are_alike(a.moments.rms_radius(), b.moments.rms_radius(), 0.06);
}

Pieces free_pieces(const MeshAdjacency& adjacency, const FaceFlags& taken) {
    Pieces pieces;
    for (const Piece& piece : adjacency.pieces) {
        if (piece.moments.area > 0 && !any_flagged(piece.faces, taken)) pieces.push_back(&piece);
    }
    return pieces;
}

Faces faces_of(std::span<const Piece* const> pieces) {
    Faces faces;
    for (const Piece* piece : pieces) faces.insert(faces.end(), piece->faces.begin(), piece->faces.end());
    std::ranges::sort(faces);
    return faces;
}

/// The nearest two of `pieces` to `point`, the nearest three and so on, where they are equally far from their middle.
void add_rings(Pieces pieces, const Vec3& point, std::set<Pieces>& rings) {
    std::ranges::stable_sort(pieces, {}, [&](const Piece* piece) { return (piece->moments.center() - point).norm(); });
    AreaMoments all;
    for (std::size_t count = 1; count <= std::min(pieces.size(), most_blades); ++count) {
        all += pieces[count - 1]->moments;
        Pieces ring(pieces.begin(), pieces.begin() + static_cast<std::ptrdiff_t>(count));
        const auto out = [&](const Piece* piece) { return (piece->moments.center() - all.center()).norm(); };
        const auto [inner, outer] = std::ranges::minmax(ring, {}, out);
        // Pieces that only stand in a row, or far apart for their size, are no blades.
        const bool is_ring = are_alike(out(inner), out(outer), 0.1) && out(inner) > 0.5 * inner->moments.rms_radius() &&
                             out(inner) < 5 * inner->moments.rms_radius();
        if (!is_ring || (all.center() - point).norm() > 1.3 * all.rms_radius()) continue;
        std::ranges::sort(ring);
        rings.insert(std::move(ring));
    }
}

Pieces like(const Piece& model, const Pieces& pieces) {
    Pieces found;
    std::ranges::copy_if(pieces, std::back_inserter(found), [&](const Piece* one) { return are_alike(model, *one); });
    return found;
}

std::vector<Faces> faces_of_each(const std::set<Pieces>& rings) {
    std::vector<Faces> all;
    all.reserve(rings.size());
    for (const Pieces& ring : rings) all.push_back(faces_of(ring));
    return all;
}

/// A loose piece, as seen from a rotor's shaft.
struct Neighbour {
    const Piece* piece;
    double radius_m = 0;
    Slab slab;
    double out_m = 0;  ///< Of its centre from the shaft,
    double up_m = 0;   ///< and along it.

    [[nodiscard]] bool is_on_shaft() const { return out_m < 0.2 * radius_m; }
};

Neighbour seen_from(const MeshAdjacency& adjacency, const Piece& piece, const Line& axis) {
    const Vec3 center = piece.moments.center();
    Neighbour seen{&piece, 0, {axis.along(center), axis.along(center)}, axis.across(center), axis.along(center)};
    for (const std::uint32_t face : piece.faces) {
        for (const Vec3& corner : adjacency.surface.corners(face)) {
            seen.radius_m = std::max(seen.radius_m, axis.across(corner));
            seen.slab = {std::min(seen.slab.back_m, axis.along(corner)),
                         std::max(seen.slab.front_m, axis.along(corner))};
        }
    }
    return seen;
}

double gap_m(const Slab& a, const Slab& b) {
    return std::max(a.back_m - b.front_m, b.back_m - a.front_m);
}

/// Decides, piece by piece, what goes with a rotor.
class PieceSelector {
public:
    PieceSelector(const MeshAdjacency& adjacency, const Rotor& rotor, const FaceFlags& taken)
        : adjacency_(adjacency),
          rotor_(rotor),
          area_(moments_of(adjacency, rotor.faces).area),
          is_near_(flags_of(adjacency, rotor.faces)) {
        const double radius_m = rotor.shaft.radius_m;
        for (const Piece* piece : free_pieces(adjacency, taken)) {
            if ((piece->moments.center() - rotor.shaft.hub).norm() > 1.6 * radius_m) continue;
            if (any_flagged(piece->faces, is_near_)) continue;
            const Neighbour seen = seen_from(adjacency, *piece, rotor.axis());
            if (seen.radius_m <= (seen.is_on_shaft() ? 1.02 : 1.5) * radius_m) near_.push_back(seen);
        }
        set_aside([&](const Neighbour& seen) { return !repeats(seen); });
        for (const Neighbour& seen : near_) {
            for (const std::uint32_t face : seen.piece->faces) is_near_[face] = true;
        }
        root_ = root_slab();
    }

    Faces run() {
        Pieces joined = set_aside([&](const Neighbour& seen) { return !seen.is_on_shaft() && is_blade_like(seen); });
        set_aside([&](const Neighbour& seen) { return !seen.is_on_shaft() || is_twin(seen) || is_mast(seen); });
        // A hub is stacked of pieces, each of which brings the next within reach.
        for (Slab reach = root_; true;) {
            const auto next = std::ranges::find_if(
                near_, [&](const Neighbour& seen) { return gap_m(seen.slab, reach) <= 0.5 * seen.radius_m; });
            if (next == near_.end()) return united(rotor_.faces, faces_of(joined));
            reach = {std::min(reach.back_m, next->slab.back_m), std::max(reach.front_m, next->slab.front_m)};
            joined.push_back(next->piece);
            near_.erase(next);
        }
    }

private:
    Pieces set_aside(const std::function<bool(const Neighbour&)>& is_meant) {
        Pieces aside;
        std::vector<Neighbour> kept;
        for (const Neighbour& seen : near_) {
            if (is_meant(seen)) {
                aside.push_back(seen.piece);
            } else {
                kept.push_back(seen);
            }
        }
        near_ = std::move(kept);
        return aside;
    }

    /// Where along the shaft the blades begin. Their tips may droop well below that.
    [[nodiscard]] Slab root_slab() const {
        const Line axis = rotor_.axis();
        Slab slab{rotor_.shaft.radius_m * 10, rotor_.shaft.radius_m * -10};
        for (const SurfaceSample& sample : sample_by_area(surface_of(adjacency_, rotor_.faces), 2000)) {
            if (!rotor_.is_round() && axis.across(sample.point) > rotor_.inner_m + (0.2 * rotor_.shaft.radius_m))
                continue;
            slab = {std::min(slab.back_m, axis.along(sample.point)), std::max(slab.front_m, axis.along(sample.point))};
        }
        return slab;
    }

    /// Like pieces at its own distance from the shaft and along it, itself among them.
    [[nodiscard]] Pieces orbit_of(const Neighbour& seen) const {
        Pieces orbit;
        for (const Neighbour& other : near_) {
            if (are_alike(*seen.piece, *other.piece) &&
                std::hypot(seen.out_m - other.out_m, seen.up_m - other.up_m) < 0.08 * seen.out_m)
                orbit.push_back(other.piece);
        }
        return orbit;
    }

    [[nodiscard]] bool repeats(const Neighbour& seen) const {
        if (seen.is_on_shaft()) {
            const Surface surface = surface_of(adjacency_, seen.piece->faces);
            const Bvh index(surface);
            const std::vector<SurfaceSample> samples = sample_by_area(surface, 120);
            return std::ranges::any_of(std::array{2, 3, 5, 7}, [&](int folds) {
                const Symmetry own{rotor_.shaft.hub + seen.up_m * rotor_.shaft.direction, rotor_.shaft.direction,
                                   folds};
                return refine_symmetry(index, samples, own, 2).residual < 0.04;
            });
        }
        const Pieces orbit = orbit_of(seen);
        AreaMoments all;
        for (const Piece* piece : orbit) all += piece->moments;
        const auto count = static_cast<int>(orbit.size());
        const int folds = rotor_.shaft.folds;
        return rotor_.axis().across(all.center()) < 0.1 * seen.out_m &&
               (rotor_.is_round() || count % folds == 0 || folds % count == 0);
    }

    [[nodiscard]] bool is_twin(const Neighbour& seen) const {
        const double area =
            seen.piece->moments.area * static_cast<double>(seen.is_on_shaft() ? 1 : orbit_of(seen).size());
        return are_alike(seen.radius_m, rotor_.shaft.radius_m, 0.15) && are_alike(area, area_, 0.3) &&
               std::abs(seen.up_m) > std::max(0.6 * rotor_.disc.thickness_m(), 0.02 * seen.radius_m);
    }

    /// A mast is slender, or is rooted in the hull well away from the blades.
    [[nodiscard]] bool is_mast(const Neighbour& seen) const {
        const double stands_out_m = std::max(root_.beyond(seen.slab.back_m), root_.beyond(seen.slab.front_m));
        if (stands_out_m <= 0.5 * seen.radius_m) return false;
        if (stands_out_m > 4 * seen.radius_m) return true;
        return std::ranges::any_of(touching_places(adjacency_, seen.piece->faces, is_near_), [&](const Vec3& place) {
            return root_.beyond(rotor_.axis().along(place)) > 0.5 * seen.radius_m;
        });
    }

    /// Cuffs, nuts and a second row of small blades are; a duct's vanes and a twin's blades are not.
    [[nodiscard]] bool is_blade_like(const Neighbour& seen) const {
        const double radius_m = rotor_.shaft.radius_m;
        if (gap_m(seen.slab, rotor_.disc) > 0.1 * radius_m || is_twin(seen)) return false;
        const bool touches_hull = !touching_places(adjacency_, seen.piece->faces, is_near_).empty();
        if (seen.radius_m <= 1.02 * radius_m) return !touches_hull || rotor_.disc.beyond(seen.up_m) == 0;
        FaceFlags all_but_rotor = flags_of(adjacency_, rotor_.faces);
        all_but_rotor.flip();
        return !touches_hull && !touching_places(adjacency_, seen.piece->faces, all_but_rotor).empty();
    }

    const MeshAdjacency& adjacency_;
    const Rotor& rotor_;
    double area_;
    std::vector<Neighbour> near_;
    FaceFlags is_near_;  ///< The rotor, and pieces about it that repeat. All else is hull.
    Slab root_;
};

}  // namespace

std::vector<Faces> rings_of_pieces(const MeshAdjacency& adjacency, const Vec3& point, const FaceFlags& taken) {
    Pieces near = free_pieces(adjacency, taken);
    std::erase_if(near, [&](const Piece* piece) {
        return (piece->moments.center() - point).norm() > 10 * piece->moments.rms_radius();
    });
    std::set<Pieces> rings;
    while (!near.empty()) {
        const Pieces family = like(*near.front(), near);
        add_rings(family, point, rings);
        std::erase_if(near, [&](const Piece* piece) { return std::ranges::binary_search(family, piece); });
    }
    return faces_of_each(rings);
}

std::vector<Faces> rings_of_blades(const MeshAdjacency& adjacency, const FaceFlags& taken) {
    Pieces blades;
    std::vector<Vec3> half_lengths;
    for (const Piece* piece : free_pieces(adjacency, taken)) {
        Eigen::SelfAdjointEigenSolver<Mat3> solver;
        const Vec3 all_moments = solver.computeDirect(piece->moments.covariance()).eigenvalues();
        if (all_moments[2] < 4 * all_moments[1] || diagonal(piece->bounds) < 0.02 * diagonal(adjacency.bounds))
            continue;
        blades.push_back(piece);
        half_lengths.emplace_back(std::sqrt(3 * all_moments[2]) * solver.eigenvectors().col(2));
    }
    std::set<Pieces> rings;
    for (std::size_t i = 0; i < blades.size(); ++i) {
        const Pieces family = like(*blades[i], blades);
        // So many are planks or rails.
        if (family.size() > 4 * most_blades) continue;
        for (const double end : {-1.2, 1.2})
            add_rings(family, blades[i]->moments.center() + end * half_lengths[i], rings);
    }
    return faces_of_each(rings);
}

Faces nearest_level(const MeshAdjacency& adjacency, const Rotor& ring, const Vec3& point) {
    const auto level = [&](std::uint32_t face) {
        return ring.axis().along(adjacency.pieces[adjacency.piece_of[face]].moments.center());
    };
    const double wanted = level(std::ranges::min(
        ring.faces, {}, [&](std::uint32_t face) { return std::abs(level(face) - ring.axis().along(point)); }));
    Faces faces = ring.faces;
    std::erase_if(faces,
                  [&](std::uint32_t face) { return std::abs(level(face) - wanted) > 0.04 * ring.shaft.radius_m; });
    return faces;
}

bool has_free_tips(const MeshAdjacency& adjacency, const Rotor& rotor) {
    const auto is_tip = [&](const Vec3& place) { return rotor.axis().across(place) > 0.75 * rotor.shaft.radius_m; };
    Faces tips = rotor.faces;
    std::erase_if(tips,
                  [&](std::uint32_t face) { return std::ranges::none_of(adjacency.surface.corners(face), is_tip); });
    return std::ranges::none_of(touching_places(adjacency, tips, flags_of(adjacency, rotor.faces)), is_tip);
}

Faces with_own_pieces(const MeshAdjacency& adjacency, const Rotor& rotor, const FaceFlags& taken) {
    return PieceSelector(adjacency, rotor, taken).run();
}

Faces with_riders(const MeshAdjacency& adjacency, const Faces& faces, const FaceFlags& taken) {
    const double area = moments_of(adjacency, faces).area;
    const Box bounds = bounds_of(adjacency, faces);
    const FaceFlags is_own = flags_of(adjacency, faces);
    FaceFlags is_other = is_own;
    is_other.flip();
    Pieces riders = free_pieces(adjacency, taken);
    std::erase_if(riders, [&](const Piece* piece) {
        return piece->moments.area > area || !bounds.intersects(piece->bounds) || any_flagged(piece->faces, is_own) ||
               touching_places(adjacency, piece->faces, is_other).empty();
    });
    // Riders may touch each other, so those that touch the frame are dropped until none does.
    for (bool is_dropping = true; is_dropping;) {
        const FaceFlags moving = flags_of(adjacency, united(faces, faces_of(riders)));
        is_dropping = std::erase_if(riders, [&](const Piece* piece) {
                          return !touching_places(adjacency, piece->faces, moving).empty();
                      }) > 0;
    }
    return united(faces, faces_of(riders));
}

}  // namespace shipshape
