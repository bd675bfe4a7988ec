#include "geometry/decompose.h"

#include <algorithm>
#include <limits>

#include "geometry/convex.h"
#include "geometry/solid.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// How many planes of the solid's own faces are tried for each cut, besides those across its axes.
constexpr std::size_t face_planes_tried = 6;

/// What a cell has of one triangle.
struct Facet {
    std::vector<Vec3> corners;
    std::uint32_t triangle = 0;
    Vec3 center = Vec3::Zero();
    double waste = 0;  ///< Its area, times the depth of air between it and the cell's hull, if that is too deep.
};

/// The solid within a convex region.
struct Cell {
    std::vector<Plane> walls;  ///< Facing out.
    std::vector<Vec3> buried;  ///< Corners of the region that are inside the solid.
    std::vector<Facet> facets;
    ConvexHull hull;
    double waste = 0;
};

class Decomposer {
public:
    Decomposer(const Surface& solid, double depth_m)
        : solid_(solid), index_(solid), depth_m_(depth_m), nothing_m_(1e-6 * diagonal(bounds_of(solid))) {
        air_m_.reserve(solid.triangles.size());
        for (std::size_t i = 0; i < solid.triangles.size(); ++i) air_m_.push_back(air_before(i));
    }

    [[nodiscard]] Cell whole() const {
        Cell cell;
        for (std::uint32_t i = 0; i < solid_.triangles.size(); ++i) {
            const std::array<Vec3, 3> corners = solid_.corners(i);
            cell.facets.push_back({{corners.begin(), corners.end()}, i});
        }
        measure(cell);
        return cell;
    }

    /// The two halves that waste least. Empty when no plane parts it.
    [[nodiscard]] std::vector<Cell> halves(const Cell& cell) const {
        const std::vector<Plane> planes = planes_to_try(cell);
        std::vector<std::vector<Cell>> trials(planes.size());
        parallel_for(planes.size(), [&](std::size_t i) {
            trials[i] = {behind(cell, planes[i]), behind(cell, Plane(-planes[i].normal(), -planes[i].offset()))};
        });
        std::erase_if(trials, [](const std::vector<Cell>& two) {
            return two[0].hull.points.empty() || two[1].hull.points.empty();
        });
        if (trials.empty()) return {};
        return std::move(
            *std::ranges::min_element(trials, {}, [](const auto& two) { return two[0].waste + two[1].waste; }));
    }

private:
    /// A slit is not a hollow, however far it is from there to the hull.
    [[nodiscard]] double air_before(std::size_t triangle) const {
        const auto [a, b, c] = solid_.corners(triangle);
        const Vec3 normal = solid_.area_normal(triangle).normalized();
        double air_m = 0;
        for (const Vec3& corner : {a, b, c}) {
            const Vec3 from = (a + b + c + 3 * corner) / 6 + 10 * nothing_m_ * normal;
            const std::vector<SurfaceHit> hits = index_.crossings(from, normal, 1e15);
            air_m = std::max(air_m, hits.empty() ? std::numeric_limits<double>::infinity() : hits[0].distance);
        }
        return air_m;
    }

    void measure(Cell& cell) const {
        std::vector<Vec3> points = cell.buried;
        for (const Facet& facet : cell.facets) points.insert(points.end(), facet.corners.begin(), facet.corners.end());
        std::ranges::sort(points,
                          [](const Vec3& a, const Vec3& b) { return std::ranges::lexicographical_compare(a, b); });
        points.erase(std::ranges::unique(points).begin(), points.end());
        cell.hull = convex_hull(points);
        for (Facet& facet : cell.facets) {
            Vec3 area = Vec3::Zero();
            facet.center.setZero();
            for (std::size_t i = 0; i < facet.corners.size(); ++i) {
                facet.center += facet.corners[i] / static_cast<double>(facet.corners.size());
                area += facet.corners[i].cross(facet.corners[(i + 1) % facet.corners.size()]) / 2;
            }
            const Vec3 normal = solid_.area_normal(facet.triangle).normalized();
            double air_m = cell.hull.planes.empty() || normal.isZero() ? 0 : air_m_[facet.triangle];
            // A ledge's side is far from the hull along its normal, but the hollow is only as deep as the ledge.
            double nearest_m = air_m;
            for (auto plane = cell.hull.planes.begin(); plane != cell.hull.planes.end() && air_m > depth_m_; ++plane) {
                const double under_m = -plane->signedDistance(facet.center);
                const double slope = plane->normal().dot(normal);
                if (slope > 1e-6) air_m = std::min(air_m, under_m / slope);
                const auto is_cut = [&](const Plane& wall) { return wall.normal().dot(plane->normal()) > 0.99999; };
                if (under_m < nearest_m && slope > -0.5 && std::ranges::none_of(cell.walls, is_cut))
                    nearest_m = under_m;
            }
            facet.waste = air_m > depth_m_ && nearest_m > 0.5 * depth_m_ ? air_m * area.norm() : 0;
            cell.waste += facet.waste;
        }
    }

    [[nodiscard]] std::vector<Plane> planes_to_try(const Cell& cell) const {
        std::vector<const Facet*> deep;
        for (const Facet& facet : cell.facets) {
            if (facet.waste > 0) deep.push_back(&facet);
        }
        std::ranges::stable_sort(deep, std::greater(), &Facet::waste);
        std::vector<Plane> planes;
        for (const Facet* facet : deep) {
            const Vec3 normal = solid_.area_normal(facet->triangle).normalized();
            const auto has_it = [&](const Plane& plane) {
                return plane.normal().dot(normal) > 0.999 && plane.absDistance(facet->center) < 0.1 * depth_m_;
            };
            if (std::ranges::none_of(planes, has_it)) planes.emplace_back(normal, facet->center);
            if (planes.size() == face_planes_tried) break;
        }
        Box bounds;
        for (const Vec3& point : cell.hull.points) bounds.extend(point);
        for (int axis = 0; axis < 3; ++axis) planes.emplace_back(Vec3::Unit(axis), bounds.center());
        return planes;
    }

    /// A facet in the plane goes to the side that its solid is on.
    [[nodiscard]] std::vector<Vec3> clipped(const Facet& facet, const Plane& wall) const {
        const auto height = [&](const Vec3& point) {
            const double above = wall.signedDistance(point);
            return std::abs(above) < 4 * nothing_m_ ? 0 : above;
        };
        if (std::ranges::none_of(facet.corners, [&](const Vec3& corner) { return height(corner) < 0; })) {
            const bool is_in_wall =
                std::ranges::all_of(facet.corners, [&](const Vec3& corner) { return height(corner) == 0; });
            const bool is_kept = is_in_wall && solid_.area_normal(facet.triangle).dot(wall.normal()) > 0;
            return is_kept ? facet.corners : std::vector<Vec3>();
        }
        std::vector<Vec3> kept;
        for (std::size_t i = 0; i < facet.corners.size(); ++i) {
            const Vec3& from = facet.corners[i];
            const Vec3& to = facet.corners[(i + 1) % facet.corners.size()];
            if (height(from) <= 0) kept.push_back(from);
            if (height(from) * height(to) < 0)
                kept.emplace_back(from + height(from) / (height(from) - height(to)) * (to - from));
        }
        return kept;
    }

    [[nodiscard]] Cell behind(const Cell& cell, const Plane& wall) const {
        Cell half{cell.walls};
        half.walls.push_back(wall);
        for (const Facet& facet : cell.facets) {
            std::vector<Vec3> corners = clipped(facet, wall);
            if (!corners.empty()) half.facets.push_back({std::move(corners), facet.triangle});
        }
        const auto is_in_region = [&](const Vec3& point) {
            return std::ranges::all_of(half.walls,
                                       [&](const Plane& any) { return any.signedDistance(point) < nothing_m_; });
        };
        std::ranges::copy_if(cell.buried, std::back_inserter(half.buried), is_in_region);
        for (std::size_t i = 0; i < cell.walls.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                Mat3 normals;
                normals << cell.walls[i].normal().transpose(), cell.walls[j].normal().transpose(),
                    wall.normal().transpose();
                if (std::abs(normals.determinant()) < 1e-4) continue;
                const Vec3 corner =
                    normals.inverse() * -Vec3(cell.walls[i].offset(), cell.walls[j].offset(), wall.offset());
                const Vec3 just_inside = corner - normals.inverse() * Vec3::Constant(30 * nothing_m_);
                if (is_in_region(corner) && is_within(index_, just_inside)) half.buried.push_back(corner);
            }
        }
        measure(half);
        return half;
    }

    const Surface& solid_;
    Bvh index_;
    double depth_m_;
    double nothing_m_;
    std::vector<double> air_m_;  ///< In front of each triangle.
};

/// Engines are quicker with fewer points, so the most are used only where fewer would cut a corner off.
std::vector<Vec3> few_points(const ConvexHull& hull, double depth_m) {
    for (const std::size_t count : {32, 96}) {
        const ConvexHull smaller = convex_hull(outermost(hull.points, count));
        const auto is_covered = [&](const Vec3& point) {
            return std::ranges::all_of(smaller.planes,
                                       [&](const Plane& p) { return p.signedDistance(point) < 0.05 * depth_m; });
        };
        if (!smaller.points.empty() && std::ranges::all_of(hull.points, is_covered)) return smaller.points;
    }
    return outermost(hull.points, most_hull_points);
}

}  // namespace

std::vector<std::vector<Vec3>> decompose(const Surface& solid, std::size_t most_hulls, double depth_m) {
    if (most_hulls == 0 || solid.triangles.empty()) return {};
    const Decomposer decomposer(solid, depth_m);
    std::vector<Cell> cells{decomposer.whole()};
    while (cells.size() < most_hulls) {
        Cell& worst = *std::ranges::max_element(cells, {}, &Cell::waste);
        if (worst.waste == 0) break;
        std::vector<Cell> halves = decomposer.halves(worst);
        worst.waste = 0;
        if (halves.empty()) continue;
        worst = std::move(halves[0]);
        cells.push_back(std::move(halves[1]));
    }
    std::vector<std::vector<Vec3>> hulls;
    for (const Cell& cell : cells) {
        if (!cell.hull.points.empty()) hulls.push_back(few_points(cell.hull, depth_m));
    }
    return hulls;
}

}  // namespace shipshape
