#include "cad/firing_arcs.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "geometry/convex.h"
#include "geometry/solid.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

constexpr double traverse_step_deg = 1;
constexpr double elevation_step_deg = 0.5;
constexpr std::size_t barrel_spokes = 20;
constexpr std::size_t barrel_edges = 192;

using Segment = std::array<Vec3, 2>;

/// Cuts a range at every multiple of `step`. One that has no length is one cell.
std::vector<double> grid_lines(const Span& range, double step) {
    std::vector<double> lines{range[0]};
    for (int i = static_cast<int>(std::floor(range[0] / step)) + 1; i * step < range[1]; ++i) lines.push_back(i * step);
    lines.push_back(range[1]);
    return lines;
}

/// What stands for the gun: its longest edges along the bore, and spokes from the trunnion to its outermost points.
std::vector<Segment> skeleton_of(const GunMount& site, const Vec3& trunnion) {
    std::vector<Segment> segments;
    for (const Triangle& triangle : site.gun.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Segment edge{site.gun.points[triangle[i]], site.gun.points[triangle[(i + 1) % 3]]};
            if ((edge[1] - edge[0]).normalized().dot(site.fire.direction) > 0.9) segments.push_back(edge);
        }
    }
    std::ranges::stable_sort(segments, std::greater(), [](const Segment& edge) { return (edge[1] - edge[0]).norm(); });
    segments.resize(std::min(segments.size(), barrel_edges));
    for (const Vec3& point : outermost(site.gun.points, barrel_spokes)) segments.push_back({trunnion, point});
    return segments;
}

/// Cells from `first` up to `last`, each way.
struct Block {
    std::array<std::size_t, 2> first;
    std::array<std::size_t, 2> last;
};

/// Which cells of a grid of aims are clear of one obstacle. Large blocks are tried first, and halved where they fail.
class Survey {
public:
    Survey(const GunMount& site, const Surface& obstacle, std::array<std::vector<double>, 2> lines)
        : site_(site),
          index_(obstacle),
          bounds_(bounds_of(obstacle)),
          lines_(std::move(lines)),
          trunnion_(site.elevation.origin + site.elevation.along(site.fire.origin) * site.elevation.direction),
          is_clear_((lines_[0].size() - 1) * rows(), static_cast<char>(obstacle.triangles.empty())) {
        if (obstacle.triangles.empty()) return;
        for (const Vec3& point : site.gun.points) {
            breech_m_ = std::min(breech_m_, site.fire.along(point));
            girth_m_ = std::max(girth_m_, site.fire.across(point));
        }
        // What is inside the obstacle at rest, as a mantlet often is, was drawn so on purpose.
        skeleton_ = skeleton_of(site, trunnion_);
        std::erase_if(skeleton_, [&](const Segment& segment) { return crosses(segment[0], segment[1]); });
        const double to_trunnion_m = std::min(site.fire.along(trunnion_), 0.0);
        const Vec3 root = site.fire.origin + to_trunnion_m * site.fire.direction;
        if (!crosses(root, site.fire.origin)) bore_start_m_ = 0.7 * to_trunnion_m;

        constexpr std::size_t strip = 8;
        const std::size_t columns = lines_[0].size() - 1;
        parallel_for((columns + strip - 1) / strip, [&](std::size_t i) {
            survey({{i * strip, 0}, {std::min((i + 1) * strip, columns), rows()}}, false);
        });
    }

    [[nodiscard]] std::size_t rows() const { return lines_[1].size() - 1; }
    [[nodiscard]] bool is_clear(std::size_t column, std::size_t row) const {
        return is_clear_[(column * rows()) + row] != 0;
    }

private:
    enum class Verdict : std::uint8_t { untested, clear, hit };

    [[nodiscard]] Affine pose(double traverse_deg, double elevation_deg) const {
        return site_.traverse.turn(traverse_deg) * site_.elevation.turn(elevation_deg);
    }

    [[nodiscard]] bool crosses(const Vec3& from, const Vec3& to) const {
        return from != to && !index_.crossings(from, (to - from).normalized(), (to - from).norm()).empty();
    }

    /// Whether the bore's line, from `start_m` to `end_m` past the muzzle, keeps `girth_m` from the obstacle at every
    /// aim in the block. It steps along by the room that is left, as sphere tracing does.
    [[nodiscard]] bool has_room(const Block& block, double start_m, double end_m, double girth_m) const {
        const auto middle = [&](int way) { return (lines_[way][block.first[way]] + lines_[way][block.last[way]]) / 2; };
        const auto half = [&](int way) { return radians(middle(way) - lines_[way][block.first[way]]); };
        const Affine turn = pose(middle(0), middle(1));
        const Affine raise = site_.elevation.turn(middle(1));
        const double finest_m = 1e-4 * diagonal(bounds_);
        std::uint32_t guess = 0;
        for (double along_m = start_m; along_m <= end_m;) {
            const Vec3 at_rest = site_.fire.origin + along_m * site_.fire.direction;
            const double raised_m = half(1) * site_.elevation.across(at_rest);
            const double stray_m = raised_m + (half(0) * (site_.traverse.across(raise * at_rest) + raised_m));
            const SurfaceHit contact = index_.nearest(turn * at_rest, guess);
            guess = contact.triangle;
            const double room_m = contact.distance - girth_m - stray_m;
            if (room_m < finest_m + (0.1 * stray_m)) return false;
            along_m += room_m / (1 + half(0) + half(1) + (half(0) * half(1)));
        }
        return true;
    }

    /// At all four corners of a cell. Each corner is tested once, or by two threads to the same end.
    [[nodiscard]] bool barrel_is_clear(std::size_t column, std::size_t row) {
        return std::ranges::all_of(std::array<std::size_t, 4>{0, 1, 2, 3}, [&](std::size_t corner) {
            const std::array at{column + (corner % 2), row + (corner / 2)};
            std::atomic<Verdict>& verdict = corners_[(at[0] * (rows() + 1)) + at[1]];
            if (verdict == Verdict::untested) {
                const Affine turn = pose(lines_[0][at[0]], lines_[1][at[1]]);
                const auto is_hit = [&](const Segment& segment) {
                    return crosses(turn * segment[0], turn * segment[1]);
                };
                verdict = std::ranges::any_of(skeleton_, is_hit) ? Verdict::hit : Verdict::clear;
            }
            return verdict == Verdict::clear;
        });
    }

    void survey(const Block& block, bool barrel_has_room) {
        const auto [column, row] = block.first;
        const double far_m = (bounds_.center() - site_.traverse.origin).norm() + diagonal(bounds_) +
                             (site_.elevation.origin - site_.traverse.origin).norm() +
                             (site_.fire.origin - site_.elevation.origin).norm();
        const Affine turn = pose(lines_[0][column], lines_[1][row]);
        const bool is_cell = block.last[0] - column == 1 && block.last[1] - row == 1;
        const bool is_hit =
            crosses(turn * site_.fire.origin, turn * (site_.fire.origin + far_m * site_.fire.direction));
        if (!is_hit) {
            barrel_has_room = barrel_has_room || skeleton_.empty() || has_room(block, breech_m_, 0, girth_m_);
            if ((barrel_has_room || is_cell) && has_room(block, bore_start_m_, far_m, 0) &&
                (barrel_has_room || barrel_is_clear(column, row))) {
                for (std::size_t c = column; c < block.last[0]; ++c)
                    std::fill_n(&is_clear_[(c * rows()) + row], block.last[1] - row, 1);
                return;
            }
        }
        if (is_cell) return;
        const std::size_t way =
            2 * (block.last[0] - column) > block.last[1] - row && block.last[0] - column > 1 ? 0 : 1;
        Block low = block;
        Block high = block;
        low.last[way] = high.first[way] = (block.first[way] + block.last[way]) / 2;
        survey(low, barrel_has_room);
        survey(high, barrel_has_room);
    }

    const GunMount& site_;
    Bvh index_;
    Box bounds_;
    std::array<std::vector<double>, 2> lines_;
    Vec3 trunnion_;
    std::vector<char> is_clear_;
    std::vector<std::atomic<Verdict>> corners_{lines_[0].size() * lines_[1].size()};
    std::vector<Segment> skeleton_;
    double breech_m_ = 0;  ///< The gun lies within `girth_m_` of the bore, from here to the muzzle.
    double girth_m_ = 0;
    double bore_start_m_ = 0;
};

}  // namespace

std::vector<Sector> firing_arcs(const GunMount& mount) {
    const std::vector<double> across = grid_lines(mount.traverse_deg, traverse_step_deg);
    const std::vector<double> up = grid_lines(mount.elevation_deg, elevation_step_deg);
    const Survey past_hull(mount, mount.hull, {across, up});
    const Survey past_turret(mount, mount.turret, {{{0, 0}, up}});
    std::vector<Sector> sectors;
    for (std::size_t column = 0; column + 1 < across.size(); ++column) {
        std::vector<Span> clear;
        for (std::size_t row = 0; row + 1 < up.size(); ++row) {
            if (!past_hull.is_clear(column, row) || !past_turret.is_clear(0, row)) continue;
            if (clear.empty() || clear.back()[1] != up[row]) clear.push_back({up[row], 0});
            clear.back()[1] = up[row + 1];
        }
        if (sectors.empty() || sectors.back().elevations_deg != clear) sectors.push_back({{across[column], 0}, clear});
        sectors.back().traverse_deg[1] = across[column + 1];
    }
    return sectors;
}

}  // namespace shipshape
