#include "segment/necks.h"

#include <algorithm>
#include <limits>

#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr std::size_t root_count = 4;
constexpr std::size_t fewest_faces = 16;

/// Of area over the rim's length squared. A hemisphere has 0.16, and a rim that follows triangles' edges is long.
constexpr double least_bulging = 0.22;

/// A region offers its best rim each time that its area has grown by this much.
constexpr double band_growth = 1.12;

/// Faces that the sweep has joined so far.
struct Region {
    std::uint32_t parent;
    AreaMoments moments;
    double rim_m = 0;
    Vec3 rim_sum = Vec3::Zero();
    double rim_squares = 0;
    double band_end = 0;
    double best_bulging = 0;
    Bulge best;
};

/// Adds faces from the furthest from a root to the nearest. Each region's rim is then a contour of distance, which
/// closes round a neck as it passes.
class Sweep {
public:
    Sweep(const MeshAdjacency& adjacency, const Piece& piece)
        : adjacency_(adjacency), piece_(piece), region_of_(adjacency.size(), none) {}

    std::vector<Bulge> run(std::uint32_t root) {
        auto order = std::make_shared<std::vector<std::uint32_t>>(by_distance_from(adjacency_, root));
        std::ranges::reverse(*order);
        for (std::size_t i = 0; i < order->size(); ++i) consider(add((*order)[i]), i);
        for (Region& region : regions_) offer(region);
        for (Bulge& bulge : found_) bulge.order = order;
        return found_;
    }

private:
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t top(std::uint32_t region) {
        while (regions_[region].parent != region)
            region = regions_[region].parent = regions_[regions_[region].parent].parent;
        return region;
    }

    std::uint32_t merge(std::uint32_t kept, std::uint32_t other) {
        if (kept == none || kept == other) return other;
        if (regions_[kept].moments.area < regions_[other].moments.area) std::swap(kept, other);
        regions_[other].parent = kept;
        regions_[kept].moments += regions_[other].moments;
        regions_[kept].rim_m += regions_[other].rim_m;
        regions_[kept].rim_sum += regions_[other].rim_sum;
        regions_[kept].rim_squares += regions_[other].rim_squares;
        return kept;
    }

    Region& add(std::uint32_t face) {
        std::uint32_t own = none;
        for (const Link& link : adjacency_.links(face)) {
            if (region_of_[link.face] != none) own = merge(own, top(region_of_[link.face]));
        }
        if (own == none) {
            own = static_cast<std::uint32_t>(regions_.size());
            regions_.push_back({own});
        }
        Region& region = regions_[region_of_[face] = own];
        region.moments.add(adjacency_.surface.corners(face));
        for (const Link& link : adjacency_.links(face)) {
            const double change = region_of_[link.face] == none ? adjacency_.length(link) : -adjacency_.length(link);
            region.rim_m += change;
            region.rim_sum += change * adjacency_.middle(link);
            region.rim_squares += change * adjacency_.middle(link).squaredNorm();
        }
        return region;
    }

    void consider(Region& region, std::size_t step) {
        const double area = region.moments.area;
        if (area > region.band_end) {
            offer(region);
            region.band_end = band_growth * area;
        }
        if (area > most_area_share * piece_.moments.area || area < 1e-4 * piece_.moments.area) return;
        // Among long, thin triangles a rim zigzags, and a loose ring round it is the better measure.
        const Vec3 rim_center = region.rim_sum / region.rim_m;
        const double ring_squared = 60 * ((region.rim_squares / region.rim_m) - rim_center.squaredNorm());
        const double bulging = area / std::min(region.rim_m * region.rim_m, ring_squared);
        if (!std::isfinite(bulging) || bulging <= std::max(region.best_bulging, least_bulging)) return;
        if (!could_be_axle(region.moments, rim_center)) return;
        region.best_bulging = bulging;
        region.best = {.moments = region.moments, .rim_center = rim_center, .last = step};
    }

    void offer(Region& region) {
        if (std::exchange(region.best_bulging, 0) > 0) found_.push_back(region.best);
    }

    const MeshAdjacency& adjacency_;
    const Piece& piece_;
    std::vector<std::uint32_t> region_of_;
    std::vector<Region> regions_;
    std::vector<Bulge> found_;
};

/// Each as far as can be from those before it, so that some root is not on the rotor.
std::vector<std::uint32_t> far_apart(const MeshAdjacency& adjacency, const Piece& piece) {
    std::vector<double> nearest(piece.faces.size(), std::numeric_limits<double>::infinity());
    std::vector<std::uint32_t> roots;
    for (Vec3 last = piece.moments.center(); roots.size() < root_count; last = adjacency.centers[roots.back()]) {
        for (std::size_t i = 0; i < nearest.size(); ++i) {
            const double distance = (adjacency.centers[piece.faces[i]] - last).squaredNorm();
            nearest[i] = roots.size() == 1 ? distance : std::min(nearest[i], distance);
        }
        roots.push_back(piece.faces[std::ranges::max_element(nearest) - nearest.begin()]);
    }
    return roots;
}

}  // namespace

// An axis of symmetry is a principal axis, and a limb is longer along it than a rotor.
bool could_be_axle(const AreaMoments& moments, const Vec3& rim_center) {
    const Mat3 covariance = moments.covariance();
    const Vec3 offset = rim_center - moments.center();
    if (offset.norm() < 0.1 * moments.rms_radius()) return true;
    const Vec3 axis = offset.normalized();
    const double along = axis.dot(covariance * axis);
    const double skew = (covariance * axis - along * axis).norm() / covariance.trace();
    return along < 0.42 * covariance.trace() && skew * offset.norm() < 0.08 * moments.rms_radius();
}

std::vector<Bulge> find_bulges(const MeshAdjacency& adjacency, const Piece& piece) {
    if (piece.faces.size() < fewest_faces || piece.moments.area == 0) return {};
    const std::vector<std::uint32_t> roots = far_apart(adjacency, piece);
    std::vector<std::vector<Bulge>> by_root(roots.size());
    parallel_for(roots.size(), [&](std::size_t i) { by_root[i] = Sweep(adjacency, piece).run(roots[i]); });
    std::vector<Bulge> all;
    for (const std::vector<Bulge>& bulges : by_root) all.insert(all.end(), bulges.begin(), bulges.end());
    std::ranges::stable_sort(all, {}, [](const Bulge& bulge) { return bulge.moments.area; });

    std::vector<Bulge> distinct;
    for (const Bulge& bulge : all) {
        const auto is_same = [&](const Bulge& smaller) {
            return bulge.moments.area < 1.1 * smaller.moments.area &&
                   (bulge.moments.center() - smaller.moments.center()).norm() < 0.1 * bulge.moments.rms_radius();
        };
        if (std::ranges::none_of(distinct, is_same)) distinct.push_back(bulge);
    }
    return distinct;
}

Faces faces_of(const MeshAdjacency& adjacency, const Bulge& bulge) {
    FaceFlags is_swept(adjacency.size());
    for (std::size_t i = 0; i <= bulge.last; ++i) is_swept[(*bulge.order)[i]] = true;
    return flood(adjacency, {(*bulge.order)[bulge.last]}, [&](std::uint32_t face) { return is_swept[face]; });
}

}  // namespace shipshape
