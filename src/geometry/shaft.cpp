#include "geometry/shaft.h"

#include <algorithm>

#include <Eigen/Eigenvalues>

#include "geometry/symmetry.h"

namespace shipshape {
namespace {

/// Nine, ten and twelve blades repeat in three, five and four too.
constexpr std::array tried_folds{2, 3, 4, 5, 6, 7, 8, 11, 13};

/// Sound rotors leave 0.001 to 0.007, and noisy ones up to 0.02.
constexpr double most_asymmetry = 0.03;

/// A guess that is worse than this is not near any symmetry.
constexpr double most_rough_asymmetry = 0.15;

/// Two blades that face an axis by this mean squared cosine (a pitch under about 25°) turn about it.
constexpr double clear_facing = 0.8;

/// Of mean squared distances along and from an axis; about six diameters long.
constexpr double slender_ratio = 12;

constexpr std::size_t fine_samples = 3000;
constexpr std::size_t rough_samples = 250;
constexpr int fine_steps = 20;

double angle_between_lines_deg(const Vec3& a, const Vec3& b) {
    return angle_deg(a, a.dot(b) < 0 ? Vec3(-b) : b);
}

/// The centroid, and the principal axes of the points and of the normals. Every axis of symmetry is one of those, but
/// either set alone can be many degrees off, or be undecided.
struct Moments {
    Vec3 centroid = Vec3::Zero();
    std::vector<Vec3> axes;
};

Moments find_moments(const Surface& surface, const Vec3& hint) {
    const Vec3 origin = surface.points.front();
    double area = 0;
    Vec3 first = Vec3::Zero();
    Mat3 second = Mat3::Zero();
    Mat3 facing = Mat3::Zero();
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
        const Vec3 normal = surface.area_normal(i);
        const double weight = normal.norm();
        Vec3 sum = Vec3::Zero();
        for (const Vec3& corner : surface.corners(i)) {
            sum += corner - origin;
            second += weight / 12 * (corner - origin) * (corner - origin).transpose();
        }
        second += weight / 12 * sum * sum.transpose();
        first += weight / 3 * sum;
        facing += normal * normal.normalized().transpose();
        area += weight;
    }
    Moments moments{origin + first / area};
    std::vector<Vec3> axes;
    for (const Mat3& tensor : {facing, Mat3(second - first * first.transpose() / area)}) {
        Eigen::SelfAdjointEigenSolver<Mat3> solver;
        solver.computeDirect(tensor / std::max(tensor.trace(), 1e-300));
        for (int i = 0; i < 3; ++i) axes.emplace_back(solver.eigenvectors().col(i).normalized());
    }
    axes.push_back(hint.normalized());
    for (const Vec3& axis : axes) {
        const auto is_same = [&](const Vec3& other) { return angle_between_lines_deg(axis, other) < 1; };
        if (axis.norm() > 0.5 && std::ranges::none_of(moments.axes, is_same)) moments.axes.push_back(axis);
    }
    return moments;
}

/// All the symmetries about one axis.
struct Family {
    std::vector<Symmetry> members;  ///< The most exact first.

    [[nodiscard]] const Symmetry& best() const { return members.front(); }

    /// The most folds among members with a residual up to `limit`.
    [[nodiscard]] int folds_within(double limit) const {
        int folds = 0;
        for (const Symmetry& member : members) folds = std::max(folds, member.residual <= limit ? member.folds : 0);
        return folds;
    }

    [[nodiscard]] int folds() const { return folds_within((1.5 * best().residual) + 0.002); }
};

std::vector<Family> find_families(const Bvh& index, std::span<const SurfaceSample> samples, const Moments& moments) {
    std::vector<Symmetry> found;
    for (const Vec3& axis : moments.axes) {
        std::vector<Symmetry> guesses;
        guesses.reserve(tried_folds.size());
        for (const int folds : tried_folds) {
            // Queries far from the surface are slow, and a few of them rule out most turns.
            const Symmetry glance = refine_symmetry(index, samples.first(12), {moments.centroid, axis, folds}, 0);
            guesses.push_back(glance.residual > 1.5 * most_rough_asymmetry
                                  ? glance
                                  : refine_symmetry(index, samples.first(64), glance, 0));
        }
        const double least = std::ranges::min(guesses, {}, &Symmetry::residual).residual;
        for (const Symmetry& guess : guesses) {
            if (guess.residual > std::min(most_rough_asymmetry, (2 * least) + most_asymmetry)) continue;
            // One that is already as good as a round thing's facets allow needs no more than a closer look.
            found.push_back(
                refine_symmetry(index, samples.first(rough_samples), guess, least < 1e-4 ? 0 : 6, most_asymmetry));
        }
    }
    std::erase_if(found, [](const Symmetry& symmetry) { return !(symmetry.residual <= most_asymmetry); });
    std::ranges::stable_sort(found, {}, &Symmetry::residual);
    std::vector<Family> families;
    for (const Symmetry& symmetry : found) {
        const auto same = std::ranges::find_if(families, [&](const Family& family) {
            return angle_between_lines_deg(family.best().axis, symmetry.axis) < 15;
        });
        (same == families.end() ? families.emplace_back() : *same).members.push_back(symmetry);
    }
    return families;
}

/// What the samples look like from an axis.
struct Profile {
    double along = 0;   ///< Mean squared distance along it,
    double across = 0;  ///< and from it.
    double facing = 0;  ///< Mean squared cosine of the normals to it, the outer ones counting most.
};

Profile profile_of(std::span<const SurfaceSample> samples, const Symmetry& symmetry) {
    Profile profile;
    for (const SurfaceSample& sample : samples) {
        const Vec3 offset = sample.point - symmetry.center;
        const double across = offset.cross(symmetry.axis).squaredNorm();
        profile.along += std::pow(offset.dot(symmetry.axis), 2);
        profile.across += across;
        profile.facing += across * std::pow(sample.normal.dot(symmetry.axis), 2);
    }
    profile.facing /= std::max(profile.across, 1e-300);
    return profile;
}

/// Leaves the families that could be the shaft.
void keep_plausible(std::vector<Family>& families, std::span<const SurfaceSample> samples) {
    const auto keep_if_any = [&](const auto& is_better) {
        if (std::ranges::any_of(families, is_better)) std::erase_if(families, std::not_fn(is_better));
    };
    // A wheel also repeats when it is flipped over, about any of its spokes.
    const auto has_many_folds = [](const Family& family) { return family.folds_within(most_asymmetry) > 2; };
    // But a slender bar is as likely to be two blades as a roller.
    const auto is_slender = [&](const Family& family) {
        const Profile profile = profile_of(samples, family.best());
        return has_many_folds(family) && profile.along > slender_ratio * profile.across;
    };
    if (std::ranges::any_of(families, is_slender)) return;
    if (std::ranges::any_of(families, has_many_folds)) {
        keep_if_any(has_many_folds);
        const auto residual = [](const Family& family) {
            return std::ranges::find_if(family.members, [](const Symmetry& s) { return s.folds > 2; })->residual;
        };
        const double least = residual(std::ranges::min(families, {}, residual));
        keep_if_any([&](const Family& family) { return residual(family) <= (2 * least) + 0.005; });
        return;
    }
    // Two blades repeat about three axes: their shaft, their span and their chord.
    std::erase_if(families, [&](const Family& family) {
        const Profile profile = profile_of(samples, family.best());
        return profile.along > 2 * profile.across;
    });
    keep_if_any([&](const Family& family) { return profile_of(samples, family.best()).facing >= clear_facing; });
}

Shaft to_shaft(const Surface& surface, std::span<const SurfaceSample> samples, const Symmetry& symmetry) {
    Shaft shaft{symmetry.center, symmetry.axis, 0, symmetry.folds, symmetry.residual};
    shaft.surest_folds = symmetry.folds;
    const auto from_axis = [&](const Vec3& point) { return (point - symmetry.center).cross(symmetry.axis).norm(); };
    for (const Vec3& point : surface.points) shaft.radius_m = std::max(shaft.radius_m, from_axis(point));
    double along = 0;
    double outer = 0;
    for (const SurfaceSample& sample : samples) {
        if (from_axis(sample.point) < shaft.radius_m / 2) continue;
        along += (sample.point - symmetry.center).dot(symmetry.axis);
        ++outer;
    }
    shaft.hub += along / std::max(outer, 1.0) * symmetry.axis;
    return shaft;
}

std::optional<Shaft> find_shaft(const Surface& surface, const Vec3& hint, bool is_exact) {
    const std::vector<SurfaceSample> samples = sample_by_area(surface, fine_samples);
    if (samples.empty()) return std::nullopt;
    const Bvh index(surface);
    std::vector<Family> families = find_families(index, samples, find_moments(surface, hint));
    keep_plausible(families, samples);
    if (families.empty()) return std::nullopt;

    const Family& family = *std::ranges::min_element(
        families, {}, [&](const Family& f) { return angle_between_lines_deg(f.best().axis, hint); });
    const Symmetry fine = is_exact ? refine_symmetry(index, samples, family.best(), fine_steps) : family.best();
    if (fine.residual > most_asymmetry) return std::nullopt;
    Shaft shaft = to_shaft(surface, samples, fine);
    shaft.folds = family.folds();
    shaft.was_chosen = families.size() > 1;
    return shaft;
}

}  // namespace

std::optional<Shaft> fit_shaft(const Surface& surface, const Vec3& hint) {
    return find_shaft(surface, hint, true);
}

std::optional<Shaft> guess_shaft(const Surface& surface, const Vec3& hint) {
    return find_shaft(surface, hint, false);
}

std::optional<Shaft> refit_shaft(const Surface& surface, const Shaft& near) {
    const std::vector<SurfaceSample> samples = sample_by_area(surface, fine_samples);
    if (samples.empty()) return std::nullopt;
    const Bvh index(surface);
    const Symmetry fine = refine_symmetry(index, samples, {near.hub, near.direction, near.surest_folds}, fine_steps);
    if (fine.residual > most_asymmetry) return std::nullopt;
    Shaft shaft = to_shaft(surface, samples, fine);
    const std::vector<Family> families = find_families(index, samples, {shaft.hub, {shaft.direction}});
    if (!families.empty()) shaft.folds = families.front().folds();
    shaft.was_chosen = near.was_chosen;
    return shaft;
}

}  // namespace shipshape
