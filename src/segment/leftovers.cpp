#include "segment/leftovers.h"

#include <algorithm>

#include "geometry/adjacency.h"
#include "geometry/symmetry.h"
#include "segment/sweep.h"

namespace shipshape {
namespace {

// In radii.
constexpr double ignored_hub_radius = 0.3;
constexpr double same_place = 0.012;
constexpr double elsewhere = 0.03;

/// Blades are seldom spaced exactly.
constexpr std::array slack_deg{0.0, -2.0, 2.0, -4.0, 4.0};

/// Of the places where the rotor's faces should recur, this share must have a face, on the rotor or the hull,
constexpr double least_complete = 0.92;
/// and this share have it on the hull.
constexpr double least_left = 0.02;

std::optional<Leftovers> missing_images(const Bvh& rotor, const Bvh& hull, std::span<const SurfaceSample> samples,
                                        const Line& axis, double radius_m, int folds) {
    const auto total = static_cast<double>(samples.size());
    double absent = 0;
    std::vector<Vec3> left;
    for (std::size_t i = 0; i < samples.size() && absent <= (1 - least_complete) * total; ++i) {
        // Each sample goes to another blade, so that all are visited.
        const double angle_deg = 360.0 * static_cast<double>(1 + (i % (folds - 1))) / folds;
        double from_rotor = radius_m;
        std::optional<Vec3> on_hull;
        for (const double slack : slack_deg) {
            const Affine turn = axis.turn(angle_deg + slack);
            const Vec3 image = turn * samples[i].point;
            from_rotor = std::min(from_rotor, rotor.nearest(image).distance);
            if (from_rotor < elsewhere * radius_m) break;
            const SurfaceHit contact = hull.nearest(image);
            const Vec3 normal = hull.surface().area_normal(contact.triangle).normalized();
            if (contact.distance < same_place * radius_m &&
                std::abs(normal.dot(turn.linear() * samples[i].normal)) > 0.8)
                on_hull = image;
        }
        if (from_rotor < elsewhere * radius_m) continue;
        if (on_hull) {
            left.push_back(*on_hull);
        } else {
            ++absent;
        }
    }
    const double share = static_cast<double>(left.size()) / total;
    if (absent > (1 - least_complete) * total || share < least_left) return std::nullopt;
    return Leftovers{share / (1 - share), left.front()};
}

/// Small pieces of the hull that share edges with the blades, away from the hub.
std::optional<Leftovers> scraps(const Surface& rotor, const Surface& hull, const Line& axis, double radius_m) {
    Surface both = rotor;
    append_surface(both, hull);
    const MeshAdjacency adjacency(both);
    const auto is_rotor = [&](std::uint32_t face) { return face < rotor.triangles.size(); };
    Faces own;
    Faces others;
    for (std::uint32_t face = 0; face < adjacency.size(); ++face) (is_rotor(face) ? own : others).push_back(face);
    const double area = moments_of(adjacency, own).area;
    std::optional<Leftovers> remains;
    for (const Faces& island : islands(adjacency, others)) {
        const AreaMoments moments = moments_of(adjacency, island);
        if (moments.area == 0 || moments.area > area || axis.across(moments.center()) < ignored_hub_radius * radius_m)
            continue;
        const bool hangs_on = std::ranges::any_of(island, [&](std::uint32_t face) {
            return std::ranges::any_of(adjacency.links(face), is_rotor, &Link::face);
        });
        if (hangs_on) remains = {remains.value_or(Leftovers()).share + (moments.area / area), moments.center()};
    }
    return remains;
}

}  // namespace

std::optional<Leftovers> find_leftovers(const Surface& rotor, const Surface& hull, const Line& axis, int folds) {
    double radius_m = 0;
    for (const Vec3& point : rotor.points) radius_m = std::max(radius_m, axis.across(point));
    const auto is_hub = [&](const Vec3& point) { return axis.across(point) < ignored_hub_radius * radius_m; };
    std::vector<SurfaceSample> samples = sample_by_area(rotor, 800);
    std::erase_if(samples, [&](const SurfaceSample& sample) { return is_hub(sample.point); });
    if (samples.empty()) return std::nullopt;

    std::vector<Vec3> outer = rotor.points;
    std::erase_if(outer, is_hub);
    for (const SurfaceSample& sample : samples) outer.push_back(sample.point);
    // A little further, for what begins exactly where the blades end.
    outer.emplace_back(axis.origin + axis.along(outer[0]) * axis.direction +
                       1.001 * radius_m * axis.direction.unitOrthogonal());
    const Surface near = within_sweep(hull, outer, axis);
    if (near.triangles.empty()) return std::nullopt;
    if (std::optional<Leftovers> remains = scraps(rotor, hull, axis, radius_m)) return remains;

    const Bvh rotor_index(rotor);
    const Bvh hull_index(near);
    // With two of four blades left behind, the rotor still repeats twice.
    for (int tried = std::max(folds, 2); tried <= std::max(folds, 8); tried += std::max(folds, 1)) {
        if (std::optional<Leftovers> remains = missing_images(rotor_index, hull_index, samples, axis, radius_m, tried))
            return remains;
    }
    return std::nullopt;
}

}  // namespace shipshape
