#include "segment/rotor_search.h"

#include <algorithm>

#include <Eigen/Eigenvalues>
#include <fmt/format.h>

#include "base/error.h"
#include "platform/threads.h"
#include "segment/loose_pieces.h"
#include "segment/min_cut.h"
#include "segment/necks.h"
#include "segment/seams.h"

namespace shipshape {
namespace {

/// Of a seam's mean concavity.
constexpr double least_crease = 0.25;

/// Each takes a fit of 10 ms or more, and a heap of stones or rivets would give thousands.
constexpr std::size_t most_candidates = 150;

using Guess = std::function<std::optional<Rotor>()>;

std::vector<Rotor> try_all(const std::vector<Guess>& guesses) {
    std::vector<std::optional<Rotor>> tried(guesses.size());
    parallel_for(guesses.size(), [&](std::size_t i) { tried[i] = guesses[i](); });
    std::vector<Rotor> rotors;
    for (std::optional<Rotor>& rotor : tried) {
        if (rotor) rotors.push_back(std::move(*rotor));
    }
    return rotors;
}

/// Whether it is loose, hangs by a neck within `off` radii of its shaft, or stands out of a crease. A dome does none.
bool is_mounted(const MeshAdjacency& adjacency, const Rotor& rotor, double off) {
    const std::vector<Seam> seams = find_seams(adjacency, rotor.faces);
    const double radius_m = rotor.shaft.radius_m;
    // Holes break a seam into arcs, whose own centres are off the shaft.
    for (const Seam& seam : seams)
        off += seam.end == seam.point(0) ? 0 : seam.radius_m / radius_m / static_cast<double>(seams.size());
    return seams.empty() || std::ranges::any_of(seams, [&](const Seam& seam) {
               const double seam_off = rotor.axis().across(seam.center) / radius_m;
               if (seam.radius_m < 0.8 * radius_m) return seam_off < off;
               return seam.concavity > least_crease && seam_off < 0.5 && rotor.disc.thickness_m() > 0.1 * radius_m;
           });
}

/// Tail planes, balls, pods and boxes repeat too. A direction from the user vouches for a roller or for paddles.
bool could_turn(const Rotor& rotor, bool is_vouched_for) {
    const double thickness = rotor.disc.thickness_m() / rotor.shaft.radius_m;
    if (is_vouched_for) return thickness < 8;
    if (rotor.is_round()) return thickness < 1.7 && rotor.shaft.folds > 2 && !rotor.shaft.was_chosen;
    return rotor.shaft.folds > 4 ? thickness < 1.7 : thickness < 0.8 && rotor.facing > 0.2;
}

/// In radii.
double distance_from(const Rotor& rotor, const Vec3& point) {
    return (point - rotor.shaft.hub).norm() / rotor.shaft.radius_m;
}

/// A plinth repeats as well as a wheel does, but it lies flat on the ground.
bool is_plinth(const MeshAdjacency& adjacency, const Rotor& rotor) {
    const double clearance_m = rotor.shaft.hub.y() - (rotor.disc.thickness_m() / 2) - adjacency.bounds.min().y();
    return rotor.is_round() && std::abs(rotor.shaft.direction.y()) > std::cos(radians(20)) &&
           clearance_m < 0.15 * rotor.shaft.radius_m;
}

bool suits(const MeshAdjacency& adjacency, const Rotor& rotor, const RotorHint& hint) {
    if (!hint.direction && is_plinth(adjacency, rotor)) return false;
    const Line axis = rotor.axis();
    const double radius_m = rotor.shaft.radius_m;
    return axis.across(hint.hub) < 0.5 * radius_m && rotor.disc.beyond(axis.along(hint.hub)) < 0.45 * radius_m &&
           (!hint.radius_m || std::abs(std::log(*hint.radius_m / radius_m)) < std::log(1.4)) &&
           (!hint.direction || std::abs(hint.direction->dot(axis.direction)) > std::cos(radians(35))) &&
           could_turn(rotor, hint.direction.has_value());
}

/// On the shaft nearest to the hint there may be a tyre, a rim and a cap, or a duct, a fan and a motor. The largest is
/// meant, unless blades turn freely inside it; of twins, the nearer.
std::size_t most_likely(const MeshAdjacency& adjacency, const std::vector<Rotor>& rotors, const Vec3& point) {
    const Rotor& nearest =
        *std::ranges::min_element(rotors, {}, [&](const Rotor& rotor) { return distance_from(rotor, point); });
    std::vector<const Rotor*> stack;
    for (const Rotor& rotor : rotors) {
        const double radius_m = std::max(rotor.shaft.radius_m, nearest.shaft.radius_m);
        if (rotor.axis().across(nearest.shaft.hub) < 0.15 * radius_m) stack.push_back(&rotor);
    }
    const auto keep_from = [](std::vector<const Rotor*>& some, double share) {
        const double largest_m =
            std::ranges::max(some, {}, [](auto* one) { return one->shaft.radius_m; })->shaft.radius_m;
        std::erase_if(some, [&](const Rotor* one) { return one->shaft.radius_m < share * largest_m; });
    };
    keep_from(stack, 0.45);
    if (std::ranges::any_of(stack, &Rotor::is_round)) {
        std::vector<const Rotor*> fans = stack;
        std::erase_if(fans, [&](const Rotor* one) { return one->is_round() || !has_free_tips(adjacency, *one); });
        if (!fans.empty()) stack = fans;
    }
    keep_from(stack, 0.9);
    return std::ranges::min(stack, {}, [&](const Rotor* one) { return (one->shaft.hub - point).norm(); }) -
           rotors.data();
}

/// Whether it is only a hub, whose blades would be left in the air.
bool strands_blades(const MeshAdjacency& adjacency, const Rotor& rotor) {
    const Faces& piece = adjacency.pieces[adjacency.piece_of[rotor.faces[0]]].faces;
    const auto is_outside = [&](const Faces& island) {
        return rotor.axis().across(moments_of(adjacency, island).center()) > 0.8 * rotor.shaft.radius_m;
    };
    return std::ranges::count_if(islands(adjacency, without(piece, rotor.faces)), is_outside) > 1;
}

/// The exact cut and fit, with the loose pieces that belong.
std::optional<Rotor> finish(const MeshAdjacency& adjacency, const Rotor& guess, const FaceFlags& taken) {
    const bool is_loose = find_seams(adjacency, guess.faces).empty();
    std::optional<Rotor> rotor =
        is_loose ? refit_rotor(adjacency, guess.faces, guess.shaft) : settle_rotor(adjacency, guess, taken);
    if (!rotor || strands_blades(adjacency, *rotor)) return std::nullopt;
    Faces faces = with_own_pieces(adjacency, *rotor, taken);
    if (faces == rotor->faces) return rotor;
    if (std::optional<Rotor> whole = refit_rotor(adjacency, faces, rotor->shaft)) return whole;
    return rotor;
}

std::optional<Rotor> guess_behind_rim(const MeshAdjacency& adjacency, Faces faces, const Vec3& toward) {
    std::optional<Rotor> rotor = guess_rotor(adjacency, std::move(faces), toward);
    return rotor && is_mounted(adjacency, *rotor, 0.3) ? rotor : std::nullopt;
}

/// Cuts between a ball about the hint and all beyond a larger one, at growing sizes. It needs no clean neck.
std::vector<Guess> series_of_cuts(const MeshAdjacency& adjacency, const RotorHint& hint, const FaceFlags& taken) {
    const std::uint32_t seed = nearest_face(adjacency, hint.hub, taken);
    const double size_m = diagonal(adjacency.pieces[adjacency.piece_of[seed]].bounds);
    const auto cut = [&adjacency, &taken, hint, seed](double outer_m, const std::function<bool(const Vec3&)>& turns) {
        const auto offset = [&](std::uint32_t face) { return Vec3(adjacency.centers[face] - hint.hub); };
        Faces faces = min_cut(
            adjacency,
            flood(adjacency, {seed}, [&](std::uint32_t face) { return !taken[face] && turns(offset(face)); }),
            [&](std::uint32_t face) { return taken[face] || offset(face).norm() > outer_m; },
            [](const Vec3& /*place*/) { return 1.0; });
        const std::vector<Seam> seams = find_seams(adjacency, faces);
        const AreaMoments moments = moments_of(adjacency, faces);
        const auto neck = std::ranges::find_if(seams, [&](const Seam& seam) {
            return seam.radius_m < moments.rms_radius() ? could_be_axle(moments, seam.center)
                                                        : seam.concavity > least_crease;
        });
        if (neck == seams.end() || moments.area > most_area_share * adjacency.area) return std::optional<Rotor>();
        return guess_behind_rim(adjacency, std::move(faces), hint.direction.value_or(neck->normal));
    };
    std::vector<Guess> guesses;
    if (hint.radius_m && hint.direction) {
        const Line axis{Vec3::Zero(), *hint.direction};
        const double radius_m = *hint.radius_m;
        for (const double depth : {0.1, 0.25}) {
            guesses.emplace_back([=] {
                return cut(1.4 * radius_m, [&](const Vec3& offset) {
                    return axis.across(offset) < radius_m && std::abs(axis.along(offset)) < depth * radius_m;
                });
            });
        }
    }
    for (int step = 0; step < 13; ++step) {
        const double outer_m = 0.03 * size_m * std::pow(1.3, step);
        for (const double inner : {0.15, 0.65})
            guesses.emplace_back(
                [=] { return cut(outer_m, [&](const Vec3& v) { return v.norm() < inner * outer_m; }); });
    }
    return guesses;
}

/// Shape alone cannot tell two flat blades from a wing on a pylon, nor a disc from a plate, so those need a hint.
bool surely_turns(const MeshAdjacency& adjacency, const Rotor& rotor) {
    if (!could_turn(rotor, false) || diagonal(adjacency.bounds) > 60 * rotor.shaft.radius_m) return false;
    if (is_road_wheel(adjacency, rotor)) return true;
    const double radius_m = rotor.shaft.radius_m;
    if (rotor.facing < 0.3 || rotor.disc.thickness_m() > 0.6 * radius_m || rotor.inner_m > 0.4 * radius_m) return false;
    if (rotor.is_pitched()) return rotor.shaft.folds > 2 || rotor.cover < 0.4;
    const bool is_aloft = rotor.shaft.hub.y() > adjacency.bounds.min().y() + (0.3 * radius_m);
    return rotor.shaft.folds > 2 && rotor.cover < 0.35 && rotor.disc.thickness_m() < 0.2 * radius_m && is_aloft;
}

/// A cheap test that spares most pieces a fit: flat and either round or two-bladed, or round and on the ground.
bool is_worth_a_fit(const MeshAdjacency& adjacency, const AreaMoments& moments) {
    if (moments.area == 0 || moments.area > most_area_share * adjacency.area) return false;
    if (moments.rms_radius() < diagonal(adjacency.bounds) / 120) return false;
    Eigen::SelfAdjointEigenSolver<Mat3> solver;
    const Vec3 all_moments = solver.computeDirect(moments.covariance()).eigenvalues();
    const bool is_flat = all_moments[0] < 0.12 * all_moments.sum();
    const bool is_round = all_moments[1] > 0.75 * all_moments[2];
    const bool is_low = moments.center().y() < adjacency.bounds.min().y() + (2 * moments.rms_radius());
    return (is_flat && (is_round || all_moments[2] > 4 * all_moments[1])) ||
           (is_low && (is_round || all_moments[0] > 0.75 * all_moments[1]));
}

}  // namespace

bool is_road_wheel(const MeshAdjacency& adjacency, const Rotor& rotor) {
    const Shaft& shaft = rotor.shaft;
    const double clearance_m = shaft.hub.y() - shaft.radius_m - adjacency.bounds.min().y();
    return rotor.is_round() && shaft.folds > 2 && std::abs(shaft.direction.y()) < std::sin(radians(20)) &&
           clearance_m < (0.3 * shaft.radius_m) + (0.01 * diagonal(adjacency.bounds));
}

const std::vector<Bulge>& RotorSearch::bulges_of(std::size_t piece) {
    const auto [entry, is_new] = bulges_.try_emplace(piece);
    if (is_new) entry->second = find_bulges(adjacency_, adjacency_.pieces[piece]);
    return entry->second;
}

std::vector<Rotor> RotorSearch::guesses_near(const RotorHint& hint) {
    const auto is_near = [&](const AreaMoments& moments) {
        return moments.area > 0 && moments.area <= most_area_share * adjacency_.area &&
               (moments.center() - hint.hub).norm() < 1.3 * moments.rms_radius();
    };
    const Vec3 toward = hint.direction.value_or(Vec3::UnitY());
    std::vector<Guess> guesses;
    for (const Piece& piece : adjacency_.pieces) {
        if (is_near(piece.moments) && !any_flagged(piece.faces, taken_))
            guesses.emplace_back([&] { return guess_rotor(adjacency_, piece.faces, toward); });
    }
    const std::vector<Faces> rings = rings_of_pieces(adjacency_, hint.hub, taken_);
    for (const Faces& faces : rings) {
        guesses.emplace_back([&]() -> std::optional<Rotor> {
            std::optional<Rotor> ring = guess_rotor(adjacency_, faces, toward);
            if (!ring || ring->inner_m > 0.45 * ring->shaft.radius_m) return std::nullopt;
            Faces level = nearest_level(adjacency_, *ring, hint.hub);
            return level == faces ? ring : guess_rotor(adjacency_, std::move(level), ring->shaft.direction);
        });
    }
    std::vector<Rotor> rotors = try_all(std::exchange(guesses, {}));
    std::erase_if(rotors, [&](const Rotor& rotor) { return !suits(adjacency_, rotor, hint); });

    // A piece that turns whole need not be cut.
    FaceFlags is_loose(adjacency_.size());
    for (const Rotor& rotor : rotors) {
        for (const std::uint32_t face : rotor.faces) is_loose[face] = true;
    }
    for (std::size_t i = 0; i < adjacency_.pieces.size(); ++i) {
        const Piece& piece = adjacency_.pieces[i];
        if (is_loose[piece.faces[0]] || piece.bounds.exteriorDistance(hint.hub) > 0.25 * diagonal(piece.bounds))
            continue;
        for (const Bulge& bulge : bulges_of(i)) {
            if (!is_near(bulge.moments)) continue;
            guesses.emplace_back([&]() -> std::optional<Rotor> {
                Faces faces = faces_of(adjacency_, bulge);
                if (any_flagged(faces, taken_)) return std::nullopt;
                return guess_behind_rim(adjacency_, std::move(faces),
                                        hint.direction.value_or(bulge.rim_center - bulge.moments.center()));
            });
        }
    }
    std::ranges::move(try_all(guesses), std::back_inserter(rotors));
    return rotors;
}

Rotor RotorSearch::near(const RotorHint& hint) {
    const bool is_spelt_out = hint.radius_m && hint.direction;
    bool was_unsettled = false;
    for (const bool by_series : {false, true}) {
        std::vector<Rotor> guesses = by_series ? try_all(series_of_cuts(adjacency_, hint, taken_)) : guesses_near(hint);
        std::erase_if(guesses, [&](const Rotor& rotor) { return !suits(adjacency_, rotor, hint); });
        while (!guesses.empty()) {
            const auto likely =
                guesses.begin() + static_cast<std::ptrdiff_t>(most_likely(adjacency_, guesses, hint.hub));
            const std::optional<Rotor> rotor = finish(adjacency_, *likely, taken_);
            if (rotor && suits(adjacency_, *rotor, hint) && (is_spelt_out || is_mounted(adjacency_, *rotor, 0.12)))
                return *rotor;
            was_unsettled |= !rotor;
            guesses.erase(likely);
        }
    }
    const std::string cause = was_unsettled ? "what is there nearly repeats, but the fit of its shaft does not settle"
                                            : "nothing there repeats about a shaft and hangs by a neck";
    const double gap_m = distance_to_triangle(adjacency_.surface, nearest_face(adjacency_, hint.hub, taken_), hint.hub);
    constexpr double touching_m = 1e-4;
    fail(gap_m < touching_m ? cause : fmt::format("{} (the nearest face is {:.3g} m away)", cause, gap_m),
         is_spelt_out ? "check the point, radius and direction, which are in the model's own metres with Y up"
                      : "move the point nearer the hub, or add the radius and direction: NAME@X,Y,Z:RADIUS:DX,DY,DZ");
}

std::vector<Rotor> RotorSearch::all(Problems& warnings) {
    std::vector<std::pair<double, Guess>> candidates;
    for (std::size_t i = 0; i < adjacency_.pieces.size(); ++i) {
        const Piece& piece = adjacency_.pieces[i];
        if (is_worth_a_fit(adjacency_, piece.moments))
            candidates.emplace_back(piece.moments.rms_radius(),
                                    [&] { return guess_rotor(adjacency_, piece.faces, Vec3::UnitY()); });
        if (diagonal(piece.bounds) < 0.1 * diagonal(adjacency_.bounds)) continue;
        for (const Bulge& bulge : bulges_of(i)) {
            if (!is_worth_a_fit(adjacency_, bulge.moments)) continue;
            candidates.emplace_back(bulge.moments.rms_radius(), [&] {
                return guess_behind_rim(adjacency_, faces_of(adjacency_, bulge),
                                        bulge.rim_center - bulge.moments.center());
            });
        }
    }
    const std::vector<Faces> rings = rings_of_blades(adjacency_, taken_);
    for (const Faces& faces : rings)
        candidates.emplace_back(moments_of(adjacency_, faces).rms_radius(),
                                [&] { return guess_rotor(adjacency_, faces, Vec3::UnitY()); });
    if (candidates.size() > most_candidates) {
        warnings.push_back({"", "many-candidates",
                            fmt::format("{} things in it might turn, and only the largest {} were tried",
                                        candidates.size(), most_candidates),
                            "name any smaller one with --part NAME@X,Y,Z"});
        std::ranges::stable_sort(candidates, std::greater(), &std::pair<double, Guess>::first);
        candidates.resize(most_candidates);
    }
    std::vector<Guess> guesses;
    std::ranges::transform(candidates, std::back_inserter(guesses), &std::pair<double, Guess>::second);
    std::vector<Rotor> likely = try_all(guesses);
    std::erase_if(likely, [&](const Rotor& rotor) { return !surely_turns(adjacency_, rotor); });

    // The largest first, so that a tyre takes its rim; of much the same size, a whole piece before a cut of it.
    const auto rank = [&](const Rotor& rotor) {
        const bool is_whole = rotor.faces.size() >= adjacency_.pieces[adjacency_.piece_of[rotor.faces[0]]].faces.size();
        return rotor.shaft.radius_m * (is_whole ? 1.1 : 1);
    };
    std::ranges::stable_sort(likely, std::greater(), rank);
    FaceFlags taken = taken_;
    std::vector<Rotor> found;
    for (const Rotor& guess : likely) {
        if (any_flagged(guess.faces, taken) || (!guess.is_round() && !has_free_tips(adjacency_, guess))) continue;
        std::optional<Rotor> rotor = finish(adjacency_, guess, taken);
        if (!rotor || !surely_turns(adjacency_, *rotor) || !is_mounted(adjacency_, *rotor, 0.08)) continue;
        for (const std::uint32_t face : rotor->faces) taken[face] = true;
        found.push_back(std::move(*rotor));
    }
    // One alone is as likely a barrel on its side.
    const auto is_wheel = [&](const Rotor& rotor) { return is_road_wheel(adjacency_, rotor); };
    if (std::ranges::count_if(found, is_wheel) == 1) std::erase_if(found, is_wheel);
    return found;
}

}  // namespace shipshape
