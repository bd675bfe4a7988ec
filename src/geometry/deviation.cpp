#include "geometry/deviation.h"

#include <algorithm>

#include "base/parallel.h"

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
    Contact contact;  ///< Its distance may be too high, unless it is promising.
};

class Search {
public:
    Search(const SurfaceIndex& to, const DeviationQuery& query, double largest)
        : to_(to), query_(query), result_{largest} {}

    Sample sample(const Vec3& point, std::uint32_t guess, std::uint32_t second_guess) {
        Contact contact{guess, distance_to_triangle(to_.surface(), guess, point)};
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
        const double coarse = std::min(query_.limit, std::max(3 * level(), query_.resolution));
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
        for (const auto* candidate = candidates.begin(); candidate != candidates.end(); ++candidate) {
            if (std::find(candidates.begin(), candidate, *candidate) == candidate && covers(*candidate)) return true;
        }
        return false;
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

    const SurfaceIndex& to_;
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
void in_runs(std::size_t count, const SurfaceIndex& to, const DeviationQuery& query, Deviation& result,
             const auto& work) {
    std::vector<Deviation> runs((count + run_length - 1) / run_length);
    parallel_for(runs.size(), [&](std::size_t run) {
        Search search(to, query, result.largest);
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

Deviation deviation(const Surface& from, std::span<const std::uint32_t> triangles, const SurfaceIndex& to,
                    const DeviationQuery& query, std::vector<std::uint32_t>& guesses) {
    std::vector<std::uint32_t> visible;
    std::vector<bool> is_used(from.points.size());
    for (const std::uint32_t triangle : triangles) {
        if (!is_visible(from, triangle)) continue;
        visible.push_back(triangle);
        for (const std::uint32_t corner : from.triangles[triangle]) is_used[corner] = true;
    }
    if (visible.empty() || to.surface().triangles.empty()) {
        Box bounds;
        for (std::size_t i = 0; i < from.points.size(); ++i) {
            if (is_used[i]) bounds.extend(from.points[i]);
        }
        return {std::max(query.known, diagonal(bounds))};
    }

    Deviation result{query.known};
    guesses.resize(from.points.size());
    std::vector<Contact> contacts(from.points.size());
    in_runs(from.points.size(), to, query, result, [&](Search& search, std::size_t i) {
        const std::uint32_t neighbour = i % run_length == 0 ? guesses[i] : contacts[i - 1].triangle;
        contacts[i] = is_used[i] ? search.sample(from.points[i], guesses[i], neighbour).contact : Contact{neighbour};
        if (is_used[i]) guesses[i] = contacts[i].triangle;
    });
    in_runs(visible.size(), to, query, result, [&](Search& search, std::size_t i) {
        const auto [a, b, c] = from.triangles[visible[i]];
        search.search_triangle(visible[i], {from.points[a], contacts[a]}, {from.points[b], contacts[b]},
                               {from.points[c], contacts[c]});
    });
    return result;
}

}  // namespace shipshape
