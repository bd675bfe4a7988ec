#include "segment/rotor.h"

#include <algorithm>
#include <bitset>

#include "geometry/symmetry.h"
#include "segment/min_cut.h"
#include "segment/seams.h"

namespace shipshape {
namespace {

// In radii.
constexpr double surely_blade = 1.05;
constexpr double surely_hull = 1.15;
constexpr double surely_hull_along = 0.6;
constexpr double hub_radius = 0.25;
constexpr double image_gap = 0.03;

constexpr int most_rounds = 8;

/// A wheel that is sunk into the hull repeats only with its opening closed.
Surface closed_surface(const MeshAdjacency& adjacency, const Faces& faces) {
    Surface surface = surface_of(adjacency, faces);
    for (const Seam& seam : find_seams(adjacency, faces)) {
        const auto center = static_cast<std::uint32_t>(surface.points.size());
        surface.points.insert(surface.points.end(), {seam.center, adjacency.surface.points[seam.point(0)]});
        for (std::uint32_t i = 1; i <= seam.edges.size(); ++i) {
            surface.points.push_back(adjacency.surface.points[seam.point(i)]);
            surface.triangles.push_back({center, center + i + 1, center + i});
        }
    }
    return surface;
}

Rotor measured(const Surface& surface, Faces faces, const Shaft& shaft) {
    Rotor rotor{.faces = std::move(faces), .shaft = shaft, .inner_m = shaft.radius_m};
    const Line axis = rotor.axis();
    const Vec3 u = axis.direction.unitOrthogonal();
    const Vec3 v = axis.direction.cross(u);
    constexpr std::size_t sectors = 48;
    std::bitset<sectors> filled;
    std::vector<double> heights;
    for (const SurfaceSample& sample : sample_by_area(surface, 2000)) {
        const Vec3 outward = axis.outward(sample.point);
        rotor.inner_m = std::min(rotor.inner_m, outward.norm());
        if (outward.norm() < 0.5 * shaft.radius_m) continue;
        heights.push_back(axis.along(sample.point));
        const double axial = sample.normal.dot(axis.direction);
        rotor.facing += axial * axial;
        rotor.handedness += axial * sample.normal.dot(axis.direction.cross(outward.normalized()));
        const double turns = 1 + (std::atan2(outward.dot(v), outward.dot(u)) / radians(360));
        if (outward.norm() > 0.6 * shaft.radius_m) filled.set(static_cast<std::size_t>(turns * sectors) % sectors);
    }
    if (heights.empty()) return rotor;
    const auto count = static_cast<double>(heights.size());
    rotor.facing /= count;
    rotor.handedness = std::abs(rotor.handedness) / count;
    rotor.cover = static_cast<double>(filled.count()) / sectors;
    // A rough cut may have brought a little of the hull along.
    std::ranges::sort(heights);
    const std::size_t stray = heights.size() / 100;
    rotor.disc = {heights[stray], heights[heights.size() - 1 - stray]};
    return rotor;
}

/// Which way along the shaft the hull is; 0 when the rotor is held from both sides.
double hull_side(const MeshAdjacency& adjacency, const Rotor& rotor) {
    bool front = false;
    bool back = false;
    for (const Seam& seam : find_seams(adjacency, rotor.faces))
        (rotor.axis().along(seam.center) > 0 ? front : back) = true;
    return static_cast<double>(front) - static_cast<double>(back);
}

/// What is in the swept disc and has its like on another blade. The hub is among them, since blades' roots are thinner
/// than the neck; hull that strays into the disc is not, since it does not repeat.
Faces must_turn(const MeshAdjacency& adjacency, const Rotor& rotor, const FaceFlags& taken) {
    const Line axis = rotor.axis();
    const double radius_m = rotor.shaft.radius_m;
    const Surface surface = surface_of(adjacency, rotor.faces);
    const Bvh index(surface);
    const int blades_turned = rotor.shaft.folds / 2;
    const double turn_deg = 360.0 * blades_turned / rotor.shaft.folds;
    const std::array turns{axis.turn(turn_deg), axis.turn(-turn_deg)};
    std::uint32_t guess = 0;
    const auto lands_on_rotor = [&](const Vec3& image) {
        if (distance_to_triangle(surface, guess, image) < image_gap * radius_m) return true;
        const SurfaceHit contact = index.nearest(image, guess);
        guess = contact.triangle;
        return contact.distance < image_gap * radius_m;
    };
    const auto is_sure = [&](std::uint32_t face) {
        const Vec3& center = adjacency.centers[face];
        const double out = axis.across(center) / radius_m;
        if (taken[face] || out > surely_blade || rotor.disc.beyond(axis.along(center)) > 0.01 * radius_m) return false;
        return out < hub_radius || lands_on_rotor(turns[0] * center) || lands_on_rotor(turns[1] * center);
    };
    const double side = hull_side(adjacency, rotor);
    Faces seeds;
    std::ranges::copy_if(rotor.faces, std::back_inserter(seeds), [&](std::uint32_t face) {
        const Vec3& center = adjacency.centers[face];
        const bool is_spinner = side * axis.along(center) < 0 && axis.across(center) < hub_radius * radius_m;
        return is_spinner || is_sure(face);
    });
    // A wheel that lies against the hull would otherwise take a wider skirt of it in each round.
    return flood(adjacency, seeds, [&](std::uint32_t face) {
        return axis.across(adjacency.centers[face]) < 0.95 * radius_m && is_sure(face);
    });
}

Faces cut_again(const MeshAdjacency& adjacency, const Rotor& rotor, const FaceFlags& taken) {
    Faces turning = must_turn(adjacency, rotor, taken);
    if (turning.empty()) return turning;
    // Small islands that those faces enclose, such as a long spinner's tip, are not hull however far out they are.
    const std::vector<Faces> rest =
        islands(adjacency, without(adjacency.pieces[adjacency.piece_of[turning[0]]].faces, turning));
    std::vector<double> areas;
    areas.reserve(rest.size());
    for (const Faces& island : rest) areas.push_back(moments_of(adjacency, island).area);
    const double small = rest.empty() ? 0 : std::min(std::ranges::max(areas), moments_of(adjacency, turning).area / 2);
    for (std::size_t i = 0; i < rest.size(); ++i) {
        if (areas[i] < small && !any_flagged(rest[i], taken))
            turning.insert(turning.end(), rest[i].begin(), rest[i].end());
    }
    std::ranges::sort(turning);

    const Line axis = rotor.axis();
    const double radius_m = rotor.shaft.radius_m;
    const auto stays = [&](std::uint32_t face) {
        const Vec3& center = adjacency.centers[face];
        return taken[face] || axis.across(center) > surely_hull * radius_m ||
               rotor.disc.beyond(axis.along(center)) > surely_hull_along * radius_m;
    };
    // Along a parallel neck, the price keeps the stub short.
    return min_cut(adjacency, turning, stays,
                   [&](const Vec3& place) { return 1 + ((place - axis.origin).norm() / radius_m); });
}

bool agree(const Shaft& a, const Shaft& b) {
    return Line{a.hub, a.direction}.across(b.hub) < 5e-4 * a.radius_m && angle_deg(a.direction, b.direction) < 0.05;
}

}  // namespace

std::optional<Rotor> guess_rotor(const MeshAdjacency& adjacency, Faces faces, const Vec3& toward) {
    const Surface surface = closed_surface(adjacency, faces);
    const std::optional<Shaft> shaft = guess_shaft(surface, toward);
    if (!shaft) return std::nullopt;
    return measured(surface, std::move(faces), *shaft);
}

std::optional<Rotor> refit_rotor(const MeshAdjacency& adjacency, Faces faces, const Shaft& near) {
    const Surface surface = closed_surface(adjacency, faces);
    const std::optional<Shaft> shaft = refit_shaft(surface, near);
    if (!shaft) return std::nullopt;
    return measured(surface, std::move(faces), *shaft);
}

std::optional<Rotor> settle_rotor(const MeshAdjacency& adjacency, Rotor rotor, const FaceFlags& taken) {
    for (int round = 0; round < most_rounds; ++round) {
        Faces faces = cut_again(adjacency, rotor, taken);
        if (round > 0 && faces == rotor.faces) return rotor;
        std::optional<Rotor> next = refit_rotor(adjacency, std::move(faces), rotor.shaft);
        if (!next || (round > 0 && agree(rotor.shaft, next->shaft))) return next;
        rotor = std::move(*next);
    }
    return std::nullopt;
}

}  // namespace shipshape
