#include "geometry/deviation.h"

#include <algorithm>

#include "platform/threads.h"

namespace shipshape {
namespace {

/// Work is cut into runs of a fixed length that share nothing, so the result does not depend on the thread count.
constexpr std::size_t run_length = 8192;

/// The search stops where it could raise the result by no more than this factor.
constexpr double tolerance = 1.02;

/// Under this share of the largest distance so far, a place is only checked against the limit, not climbed.
constexpr double promising_share = 0.5;

/// A length under this share of the coordinates that it was computed from is rounding, not shape.
constexpr double noise_share = 1e-13;

struct Sample {
    Vec3 point;
    SurfaceHit contact;  ///< Its distance may be too high, unless it is promising.
};

/// Whether every point between `corners` is within `goal` of one of two triangles that share an edge. The plane that
/// halves the angle between those cuts the region in two, and each half is judged at its own corners.
bool two_cover(const Surface& surface, const std::array<std::uint32_t, 2>& pair, const std::array<Vec3, 3>& corners,
               double goal) {
    const std::array triangles{surface.corners(pair[0]), surface.corners(pair[1])};
    const auto lone_corner = [&](std::size_t own) {
        const auto is_lone = [&](const Vec3& corner) {
            return std::ranges::find(triangles[1 - own], corner) == triangles[1 - own].end();
        };
        return std::ranges::count_if(triangles[own], is_lone) == 1
                   ? std::ranges::find_if(triangles[own], is_lone) - triangles[own].begin()
                   : -1;
    };
    const std::array lone{lone_corner(0), lone_corner(1)};
    if (lone[0] < 0 || lone[1] < 0) return false;
    const Vec3& hinge = triangles[0][(lone[0] + 1) % 3];
    const Vec3 along = triangles[0][(lone[0] + 2) % 3] - hinge;
    const auto wing = [&](std::size_t own) {
        return Vec3(along.cross(triangles[own][lone[own]] - hinge).cross(along).normalized());
    };
    const Vec3 toward_first = wing(0) - wing(1);

    const auto is_near = [&](std::size_t own, const Vec3& point) {
        return distance_to_triangle(surface, pair[own], point) <= goal;
    };
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3& next = corners[(i + 1) % 3];
        const double here = toward_first.dot(corners[i] - hinge);
        const double there = toward_first.dot(next - hinge);
        if (!is_near(here >= 0 ? 0 : 1, corners[i])) return false;
        if ((here >= 0) == (there >= 0)) continue;
        const Vec3 cut = corners[i] + here / (here - there) * (next - corners[i]);
        if (!is_near(0, cut) || !is_near(1, cut)) return false;
    }
    return true;
}

class DeviationSearch {
public:
    DeviationSearch(const Bvh& to, const DeviationQuery& query, double largest)
        : to_(to), query_(query), result_{largest} {}

    Sample sample(const Vec3& point, std::uint32_t guess, std::uint32_t second_guess) {
        SurfaceHit contact{guess, distance_to_triangle(to_.surface(), guess, point)};
        if (second_guess != guess) {
            const double other = distance_to_triangle(to_.surface(), second_guess, point);
            if (other < contact.distance) contact = {second_guess, other};
        }
        if (contact.distance > promising_share * level()) contact = to_.nearest(point, contact.triangle);
        result_.largest = std::max(result_.largest, contact.distance);
        return {point, contact};
    }

    void search_triangle(std::uint32_t triangle, const Sample& a, const Sample& b, const Sample& c) {
        triangle_ = triangle;
        noise_ = noise_share * (a.point.cwiseAbs() + b.point.cwiseAbs() + c.point.cwiseAbs()).maxCoeff();
        const Sample* worst = std::ranges::max({&a, &b, &c}, {}, [](const Sample* s) { return s->contact.distance; });
        if (is_gap(*worst) || is_settled(a, b, c, a.contact.triangle)) return;
        const Sample center = sample((a.point + b.point + c.point) / 3, a.contact.triangle, b.contact.triangle);
        peak_ = {};
        if (!is_gap(center)) descend(a, b, c, center.contact.triangle);
        if (peak_.distance > promising_share * level()) result_.peaks.push_back(peak_);
    }

    Deviation take() { return std::move(result_); }

private:
    [[nodiscard]] double level() const { return std::min(result_.largest, query_.gaps_beyond); }

    bool is_gap(const Sample& sample) {
        const Gap gap{sample.point, sample.contact.distance, triangle_, sample.contact.triangle};
        if (gap.distance > peak_.distance) peak_ = gap;
        if (gap.distance <= query_.gaps_beyond) return false;
        result_.gaps.push_back(gap);
        return true;
    }

    /// Whether no point between three samples can matter.
    [[nodiscard]] bool is_settled(const Sample& a, const Sample& b, const Sample& c, std::uint32_t guess) const {
        const double peak = std::max({a.contact.distance, b.contact.distance, c.contact.distance});
        const double longest = std::sqrt(std::max(
            {(a.point - b.point).squaredNorm(), (b.point - c.point).squaredNorm(), (c.point - a.point).squaredNorm()}));
        const double coarse = std::min(query_.limit, std::max(1.08 * level(), query_.resolution));
        const double goal =
            std::max({level() * tolerance, peak < promising_share * level() ? coarse : 0.1 * coarse, noise_});
        // Distance changes no faster than position, and every point is within longest / sqrt(3) of a corner.
        if (peak + (longest * std::numbers::inv_sqrt3) <= goal || longest <= 0.1 * query_.resolution) return true;
        // Distance to one triangle is convex, so it is greatest at a corner.
        const auto covers = [&](std::uint32_t triangle) {
            return std::ranges::all_of(std::array{&a, &b, &c}, [&](const Sample* corner) {
                return corner->contact.triangle == triangle ||
                       distance_to_triangle(to_.surface(), triangle, corner->point) <= goal;
            });
        };
        const std::array candidates{guess, a.contact.triangle, b.contact.triangle, c.contact.triangle};
        for (auto candidate = candidates.begin(); candidate != candidates.end(); ++candidate) {
            if (std::find(candidates.begin(), candidate, *candidate) == candidate && covers(*candidate)) return true;
        }
        // Without this, a sheet at an even distance would be halved all along every edge of the other.
        const std::uint32_t first = a.contact.triangle;
        const std::uint32_t second = b.contact.triangle != first ? b.contact.triangle : c.contact.triangle;
        return second != first && two_cover(to_.surface(), {first, second}, {a.point, b.point, c.point}, goal);
    }

    /// Halves the longest edge. Returns whether it met a gap.
    bool descend(const Sample& a, const Sample& b, const Sample& c, std::uint32_t guess) {
        const double ab = (a.point - b.point).squaredNorm();
        if (ab < (b.point - c.point).squaredNorm() || ab < (c.point - a.point).squaredNorm())
            return descend(b, c, a, guess);
        if (is_settled(a, b, c, guess)) return false;
        const Sample middle = sample((a.point + b.point) / 2, a.contact.triangle, b.contact.triangle);
        if (middle.point == a.point || middle.point == b.point) return false;
        return is_gap(middle) || descend(a, middle, c, guess) || descend(middle, b, c, guess);
    }

    const Bvh& to_;
    const DeviationQuery& query_;
    Deviation result_;
    std::uint32_t triangle_ = 0;
    double noise_ = 0;
    Gap peak_;
};

/// A triangle with no area draws nothing; a line or a point does.
bool is_visible(const Surface& surface, std::size_t triangle) {
    const Triangle& t = surface.triangles[triangle];
    return t[1] == t[2] || surface.area_normal(triangle).squaredNorm() > 0;
}

/// Calls `work(search, i)` for `i` below `count`, and adds what the searches found to `result`.
void in_runs(std::size_t count, const Bvh& to, const DeviationQuery& query, Deviation& result, const auto& work) {
    std::vector<Deviation> runs((count + run_length - 1) / run_length);
    parallel_for(runs.size(), [&](std::size_t run) {
        DeviationSearch search(to, query, result.largest);
        for (std::size_t i = run * run_length; i < std::min(count, (run + 1) * run_length); ++i) work(search, i);
        runs[run] = search.take();
    });
    for (const Deviation& run : runs) {
        result.largest = std::max(result.largest, run.largest);
        result.gaps.insert(result.gaps.end(), run.gaps.begin(), run.gaps.end());
        result.peaks.insert(result.peaks.end(), run.peaks.begin(), run.peaks.end());
    }
}

}  // namespace

Deviation deviation(const Surface& from, std::span<const std::uint32_t> triangles, const Bvh& to, DeviationQuery query,
                    std::vector<std::uint32_t>& guesses) {
    std::vector<std::uint32_t> visible;
    std::vector<bool> is_used(from.points.size());
    for (const std::uint32_t triangle : triangles) {
        if (!is_visible(from, triangle)) continue;
        visible.push_back(triangle);
        for (const std::uint32_t corner : from.triangles[triangle]) is_used[corner] = true;
    }
    Box bounds;
    for (std::size_t i = 0; i < from.points.size(); ++i) {
        if (is_used[i]) bounds.extend(from.points[i]);
    }
    if (visible.empty() || to.surface().triangles.empty()) return {std::max(query.known, diagonal(bounds))};
    // A pose can make a mesh far larger than its model is at rest, and the search must still end.
    query.resolution = std::max(query.resolution, diagonal(bounds) / 500);

    Deviation result{query.known};
    guesses.resize(from.points.size());
    std::vector<SurfaceHit> contacts(from.points.size());
    in_runs(from.points.size(), to, query, result, [&](DeviationSearch& search, std::size_t i) {
        const std::uint32_t neighbour = i % run_length == 0 ? guesses[i] : contacts[i - 1].triangle;
        contacts[i] = is_used[i] ? search.sample(from.points[i], guesses[i], neighbour).contact : SurfaceHit{neighbour};
        if (is_used[i]) guesses[i] = contacts[i].triangle;
    });
    in_runs(visible.size(), to, query, result, [&](DeviationSearch& search, std::size_t i) {
        const auto [a, b, c] = from.triangles[visible[i]];
        search.search_triangle(visible[i], {from.points[a], contacts[a]}, {from.points[b], contacts[b]},
                               {from.points[c], contacts[c]});
    });
    return result;
}

}  // namespace shipshape
