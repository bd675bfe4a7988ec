#include "segment/swing.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "segment/loose_pieces.h"
#include "segment/min_cut.h"
#include "segment/necks.h"
#include "segment/seams.h"

namespace shipshape {
namespace {

/// Of area over the seams' length squared; a patch of a flat wall has at most 0.08.
constexpr double least_arm_bulging = 0.25;

class SwingSearch {
public:
    SwingSearch(const MeshAdjacency& adjacency, std::uint32_t seed, const Line& axle, FaceFlags taken)
        : adjacency_(adjacency),
          piece_(adjacency.pieces[adjacency.piece_of[seed]]),
          axle_(axle),
          reach_m_(std::max(axle.across(adjacency.centers[seed]), 0.5 * piece_.moments.rms_radius())),
          order_(by_distance_from(adjacency, seed)),
          is_frame_(std::move(taken)) {
        flag_frame();
    }

    /// Grows a patch about the point, and keeps the best of the cheapest seams round each. Empty if none is a neck.
    [[nodiscard]] Faces limb() const {
        Faces best;
        double best_score = 0;
        FaceFlags is_enclosed(adjacency_.size());
        double patch_area = 0;
        double next_area = 0.002 * piece_.moments.area;
        bool has_outgrown = false;
        for (auto face = order_.begin(); face != order_.end() && !is_frame_[*face]; ++face) {
            patch_area += adjacency_.surface.area_normal(*face).norm() / 2;
            has_outgrown |= !is_enclosed[*face];
            if (patch_area < next_area || !has_outgrown) continue;
            Faces patch(order_.begin(), face + 1);
            std::ranges::sort(patch);
            Faces faces = cut(patch);
            const double area = moments_of(adjacency_, faces).area;
            if (area > most_area_share * piece_.moments.area) break;
            double length_m = 0;
            double cost = 0;
            for (const Seam& seam : find_seams(adjacency_, faces)) {
                length_m += seam.length_m;
                cost += seam.length_m * price(seam.center);
            }
            is_enclosed = flags_of(adjacency_, faces);
            has_outgrown = false;
            next_area = 2 * patch_area;
            if (area < least_arm_bulging * length_m * length_m || area / (cost * cost) <= best_score) continue;
            best_score = area / (cost * cost);
            best = std::move(faces);
        }
        return best;
    }

    /// The shortest seam may cross an arm just short of its axle, and leave its boss and tail behind. They go with it
    /// if the axle can be cut on either side of them, and they are more than a slice of that axle.
    [[nodiscard]] Faces with_boss(const Faces& limb) const {
        const std::vector<Seam> seams = find_seams(adjacency_, limb);
        const Seam& root = *std::ranges::min_element(seams, {}, [&](const Seam& s) { return axle_.across(s.center); });
        if (circles_axle(root) || axle_.across(root.center) > 4 * root.radius_m) return limb;
        const double boss_m = 1.5 * (axle_.across(root.center) + root.radius_m);
        const auto is_on_section = [&](std::uint32_t face) {
            const auto [a, b, c] = adjacency_.surface.corners(face);
            const auto [low, high] = std::minmax({axle_.along(a), axle_.along(b), axle_.along(c)});
            return !is_frame_[face] && low <= axle_.along(root.center) && high >= axle_.along(root.center) &&
                   std::min({axle_.across(a), axle_.across(b), axle_.across(c)}) < boss_m;
        };
        Faces whole = cut(flood(adjacency_, limb, is_on_section));

        double rod_m = 0;
        for (const Seam& seam : find_seams(adjacency_, whole)) {
            if (circles_axle(seam)) {
                for (const SeamEdge& seam_edge : seam.edges)
                    rod_m = std::max(rod_m, axle_.across(adjacency_.surface.points[seam_edge.point]));
            } else if (axle_.across(seam.center) < 1.5 * boss_m) {
                return limb;
            }
        }
        const bool adds_tail = std::ranges::any_of(without(whole, limb), [&](std::uint32_t face) {
            const Vec3 outward = axle_.outward(adjacency_.centers[face]);
            return outward.dot(axle_.outward(root.center)) < 0 && outward.norm() > 1.15 * rod_m;
        });
        return rod_m > 0 && adds_tail ? whole : limb;
    }

private:
    /// What is far from the point over the surface, and also at the piece's foot or at either end of the axle.
    void flag_frame() {
        const auto level = [&](std::uint32_t face) { return axle_.along(adjacency_.centers[face]); };
        const auto [left, right] = std::ranges::minmax(order_, {}, level);
        const double margin_m = 0.05 * (level(right) - level(left));
        const double foot_m = piece_.bounds.min().y() + (0.05 * piece_.bounds.sizes().y());
        double area = 0;
        for (const std::uint32_t face : order_) {
            area += adjacency_.surface.area_normal(face).norm() / 2;
            const bool is_outermost = level(face) < level(left) + margin_m || level(face) > level(right) - margin_m ||
                                      adjacency_.centers[face].y() < foot_m;
            if (area > 0.5 * piece_.moments.area && is_outermost) is_frame_[face] = true;
        }
        if (!any_flagged(piece_.faces, is_frame_)) is_frame_[order_.back()] = true;
    }

    /// Least at the axle, and along that, beside the limb: the rod is left to the frame.
    [[nodiscard]] double price(const Vec3& place) const {
        const double aside_m = std::abs(axle_.along(place) - axle_.along(adjacency_.centers[order_.front()]));
        return 0.25 + ((axle_.across(place) + (0.7 * aside_m)) / reach_m_);
    }

    [[nodiscard]] Faces cut(const Faces& moving) const {
        return min_cut(
            adjacency_, moving, [&](std::uint32_t face) { return is_frame_[face]; },
            [&](const Vec3& place) { return price(place); });
    }

    [[nodiscard]] bool circles_axle(const Seam& seam) const {
        return axle_.across(seam.center) < 0.7 * seam.radius_m && std::abs(seam.normal.dot(axle_.direction)) > 0.75;
    }

    const MeshAdjacency& adjacency_;
    const Piece& piece_;
    Line axle_;
    double reach_m_;
    std::vector<std::uint32_t> order_;
    FaceFlags is_frame_;
};

}  // namespace

Faces find_swinging(const MeshAdjacency& adjacency, const Vec3& point, const Line& axle, const FaceFlags& taken) {
    const std::uint32_t seed = nearest_face(adjacency, point, taken);
    const Piece& piece = adjacency.pieces[adjacency.piece_of[seed]];
    const double gap_m = distance_to_triangle(adjacency.surface, seed, point);
    if (gap_m > 0.1 * diagonal(adjacency.bounds) || piece.moments.area == 0) {
        fail(fmt::format("the nearest face is {:.3g} m from the point", gap_m),
             "give a point on the part, in the model's own metres with Y up");
    }
    const bool could_be_loose = piece.moments.area < 0.5 * adjacency.area && !any_flagged(piece.faces, taken);
    const SwingSearch search(adjacency, seed, axle, taken);
    Faces faces = search.limb();
    if (!faces.empty()) faces = search.with_boss(faces);
    if (could_be_loose) {
        // A loose arm has necks of its own. It is cut only from a frame that is larger, and near the axle.
        const Faces rest = without(piece.faces, faces);
        const bool has_frame =
            !faces.empty() && moments_of(adjacency, rest).area > 1.5 * moments_of(adjacency, faces).area &&
            std::ranges::any_of(find_seams(adjacency, faces),
                                [&](const Seam& seam) { return axle.across(seam.center) < 0.5 * axle.across(point); });
        if (!has_frame) faces = piece.faces;
    }
    if (faces.empty()) {
        fail("what is at the point has no neck by which it could be cut free",
             "give a point on the arm or beam itself, well away from where it meets the frame");
    }
    return with_riders(adjacency, faces, taken);
}

}  // namespace shipshape
