#include "optimize/simplify.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include <meshoptimizer.h>

#include "optimize/restore.h"

namespace shipshape {
namespace {

double knob(const char* name, double usual) { const char* v = std::getenv(name); return v ? std::atof(v) : usual; }

/// A mesh smaller than this share of the model has its bound cut in proportion, so that it keeps its shape.
constexpr double small_mesh_share = 0.2;

/// With faults at more than this share of the triangles, pins would only redo the simplifier's work badly.
const double hopeless_share = knob("K_H", 0.2);

/// In these rounds, what a pin costs is won back elsewhere. In later ones all that was kept stays, so they converge.
const int free_rounds = static_cast<int>(knob("K_F", 3));
constexpr int most_rounds = 40;

/// One run of the simplifier.
struct Attempt {
    std::vector<std::uint32_t> triangles;  ///< Of wedges.
    float estimate = 0;                    ///< The simplifier's own error.
    std::size_t drawn = 0;
};

class Search {
public:
    Search(const SimplifyInput& input, std::size_t target, double limit_m)
        : input_(input), collage_(input.collage), target_(target), limit_m_(limit_m), flags_(collage_.flags) {
        goal_ = static_cast<double>(target) * static_cast<double>(collage_.indices.size() / 3) /
                static_cast<double>(std::max<std::size_t>(drawn(collage_.indices), 1));
    }

    std::optional<Reduction> run() {
        int pinning_rounds = 0;
        for (int round = 0; round < most_rounds; ++round) {
            const Attempt attempt = pinning_rounds > free_rounds ? collapse() : collapse_to_target();
            if (pin_vanished(attempt) && round < most_rounds / 2) continue;
            Reduction reduction{restore_corners(collage_, input_.quantized.meshes, attempt.triangles)};
            std::vector<Fault> faults = judge(reduction);
            if (std::getenv("K_V")) fprintf(stderr, "target %zu round %d drawn %zu est %.4f cap %.4f err %.3f faults %zu\n", target_, round, attempt.drawn, attempt.estimate, cap_, reduction.error_m / limit_m_, faults.size());
            if (faults.empty()) return reduction;
            if (pinning_rounds == 0 && static_cast<double>(faults.size()) > 4 + (hopeless_share * static_cast<double>(attempt.triangles.size() / 3))) {
                cap_ = std::min(attempt.estimate, static_cast<float>(8 * limit_m_ / collage_.unit_m)) * 0.6F;
                continue;
            }
            if (pinning_rounds == 0) cap_ = std::min(cap_, std::max(1.5F * attempt.estimate, static_cast<float>(limit_m_ / collage_.unit_m)));
            if (++pinning_rounds > free_rounds) keep_all_of(attempt);
            if (!pin(std::move(faults), attempt) || round > most_rounds / 2) cap_ *= 0.6F;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::size_t drawn(const std::vector<std::uint32_t>& triangles) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            count += input_.showings[collage_.pieces[collage_.piece[triangles[i]]].mesh].copies;
        }
        return count;
    }

    [[nodiscard]] Attempt collapse() const {
        Attempt attempt{std::vector<std::uint32_t>(collage_.indices.size())};
        const std::vector<float> weights(collage_.trait_count, 1);
        attempt.triangles.resize(meshopt_simplifyWithAttributes(
            attempt.triangles.data(), collage_.indices.data(), collage_.indices.size(), collage_.position.front().data(),
            collage_.position.size(), sizeof(Eigen::Vector3f), collage_.traits.data(), collage_.trait_count * sizeof(float),
            weights.data(), weights.size(), flags_.data(), std::min(3 * static_cast<std::size_t>(goal_), collage_.indices.size()),
            cap_, meshopt_SimplifyPermissive | meshopt_SimplifyErrorAbsolute, &attempt.estimate));
        attempt.drawn = drawn(attempt.triangles);
        return attempt;
    }

    /// The simplifier counts a shared mesh once, and the target counts every copy.
    Attempt collapse_to_target() {
        Attempt attempt = collapse();
        for (int retry = 0; retry < 3 && attempt.drawn > 0; ++retry) {
            const double ratio = static_cast<double>(target_) / static_cast<double>(attempt.drawn);
            const bool met_goal = static_cast<double>(attempt.triangles.size() / 3) <= goal_;
            if (!met_goal || attempt.drawn == attempt.triangles.size() / 3 || (ratio >= 1 && ratio < 1.05)) break;
            goal_ *= 0.995 * ratio;
            attempt = collapse();
        }
        return attempt;
    }

    /// A primitive that vanished would take its material with it. Pins the largest triangle of each such, and returns
    /// whether there was one.
    bool pin_vanished(const Attempt& attempt) {
        std::vector<bool> remains(collage_.pieces.size());
        for (const std::uint32_t wedge : attempt.triangles) remains[collage_.piece[wedge]] = true;
        std::map<std::uint32_t, std::pair<float, const std::uint32_t*>> largest;
        for (std::size_t i = 0; i < collage_.indices.size(); i += 3) {
            const std::uint32_t* t = &collage_.indices[i];
            if (remains[collage_.piece[*t]]) continue;
            const auto& at = collage_.position;
            const float area = (at[t[1]] - at[t[0]]).cross(at[t[2]] - at[t[0]]).norm();
            auto& best = largest.try_emplace(collage_.piece[*t], area, t).first->second;
            if (area > best.first) best = {area, t};
        }
        for (const auto& [piece, best] : largest) {
            for (const std::uint32_t wedge : std::span(best.second, 3)) lock(wedge);
        }
        return !largest.empty();
    }

    /// Fills in the reduction's error and triangles.
    std::vector<Fault> judge(Reduction& reduction) const {
        std::vector<Fault> faults;
        std::vector<Mesh> simplified;
        std::vector<std::vector<std::uint32_t>> origins;
        std::span<const std::vector<Corner>> pieces = reduction.pieces;
        for (std::size_t mesh = 0; mesh < input_.source.size(); ++mesh) {
            const Mesh& source = input_.source[mesh];
            simplified.push_back(reduced(input_.quantized.meshes[mesh], pieces, origins.emplace_back()));
            pieces = pieces.subspan(source.primitives.size());
            reduction.triangles += input_.showings[mesh].copies * triangle_count(simplified.back());
            if (triangle_count(simplified.back()) == triangle_count(source)) {
                reduction.error_m = std::max(reduction.error_m, input_.quantized.error_m[mesh]);
                continue;
            }
            const double limit_m = std::max(limit_m_ / input_.magnification[mesh], std::min(limit_m_, 2 * input_.quantized.error_m[mesh]));
            const MeshVerdict verdict =
                judge_mesh(mesh, source, simplified.back(), input_.showings[mesh], limit_m, reduction.error_m, input_.size_m);
            reduction.error_m = std::max(reduction.error_m, verdict.error_m);
            faults.insert(faults.end(), verdict.faults.begin(), verdict.faults.end());
        }
        return faults.empty() && !std::getenv("K_NOL") ? input_.layers.crossings(simplified, origins) : faults;
    }

    void keep_all_of(const Attempt& attempt) {
        for (const std::uint32_t wedge : attempt.triangles) lock(wedge);
        goal_ = 0;
    }

    void lock(std::uint32_t wedge) {
        for (const std::uint32_t twin : collage_.wedges_of_point[collage_.point[wedge]]) flags_[twin] |= meshopt_SimplifyVertex_Lock;
    }

    /// The wedges one edge away from the point of `wedge`, and those at it.
    [[nodiscard]] std::vector<std::uint32_t> around(std::uint32_t wedge) const {
        std::vector<std::uint32_t> near;
        for (const std::uint32_t twin : collage_.wedges_of_point[collage_.point[wedge]]) {
            for (const std::uint32_t corner : collage_.corners_of_wedge[twin]) {
                const auto first = collage_.indices.begin() + corner - (corner % 3);
                near.insert(near.end(), first, first + 3);
            }
        }
        return near;
    }

    /// The nearest wedge to `start` that the attempt removed. None if a pin of this round is nearer.
    [[nodiscard]] std::optional<std::uint32_t> nearest_removed(std::uint32_t start, const std::vector<bool>& is_kept,
                                                               const std::set<std::uint32_t>& new_pins) const {
        std::set<std::pair<float, std::uint32_t>> frontier{{0.0F, start}};
        std::set<std::uint32_t> seen{collage_.point[start]};
        constexpr std::size_t most_seen = 200;
        while (!frontier.empty() && seen.size() < most_seen) {
            const std::uint32_t wedge = frontier.extract(frontier.begin()).value().second;
            if (new_pins.contains(collage_.point[wedge])) return std::nullopt;
            if (!is_kept[collage_.point[wedge]] && (flags_[wedge] & meshopt_SimplifyVertex_Lock) == 0) return wedge;
            for (const std::uint32_t next : around(wedge)) {
                if (!seen.insert(collage_.point[next]).second) continue;
                frontier.emplace((collage_.position[next] - collage_.position[start]).squaredNorm(), next);
            }
        }
        return std::nullopt;
    }

    /// Returns whether it pinned anything.
    bool pin(std::vector<Fault> faults, const Attempt& attempt) {
        std::vector<bool> is_kept(collage_.point.size());
        for (const std::uint32_t wedge : attempt.triangles) is_kept[collage_.point[wedge]] = true;
        std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
        std::set<std::uint32_t> new_pins;
        for (const Fault& fault : faults) {
            const std::uint32_t start = collage_.wedge_of_vertex[collage_.first_vertex_of_mesh[fault.mesh] + fault.vertex];
            const std::optional<std::uint32_t> wedge = nearest_removed(start, is_kept, new_pins);
            if (!wedge) continue;
            lock(*wedge);
            new_pins.insert(collage_.point[*wedge]);
        }
        return !new_pins.empty();
    }

    const SimplifyInput& input_;
    const Collage& collage_;
    std::size_t target_;
    double limit_m_;
    std::vector<std::uint8_t> flags_;
    double goal_ = 0;                                ///< Triangles of the collage.
    float cap_ = std::numeric_limits<float>::max();  ///< On the simplifier's own error.
};

}  // namespace

SimplifyInput prepare_simplify(const std::vector<Mesh>& source, const Quantized& quantized,
                               const std::vector<MeshShowings>& showings, double size_m) {
    std::vector<double> magnification;
    for (std::size_t mesh = 0; mesh < source.size(); ++mesh) {
        Box bounds;
        for (const Vec3& point : surface_of(source[mesh], showings[mesh].shapes.front()).points) bounds.extend(point);
        magnification.push_back(diagonal(bounds) > 0 ? std::clamp(small_mesh_share * size_m / diagonal(bounds), 1.0, 1e6) : 1);
    }
    Collage collage = make_collage(quantized.meshes, showings, magnification);
    return {source, quantized, showings, size_m, std::move(magnification), std::move(collage), LayerGuard(source, showings, size_m)};
}

Reduction unreduced(const Quantized& quantized, const std::vector<MeshShowings>& showings) {
    Reduction whole;
    for (std::size_t mesh = 0; mesh < showings.size(); ++mesh) {
        whole.triangles += showings[mesh].copies * triangle_count(quantized.meshes[mesh]);
        whole.error_m = std::max(whole.error_m, quantized.error_m[mesh]);
    }
    return whole;
}

Reduction simplify(const SimplifyInput& input, std::size_t triangles, double limit_m) {
    Reduction whole = unreduced(input.quantized, input.showings);
    if (whole.triangles <= triangles || input.collage.indices.empty()) return whole;
    std::optional<Reduction> found = Search(input, triangles, limit_m).run();
    return found && found->triangles < whole.triangles ? std::move(*found) : whole;
}

}  // namespace shipshape
