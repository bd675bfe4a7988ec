// Half-edge collapses, judged by samples of the source as in Hoppe 1996, "Progressive Meshes", with the error in the
// units of a picture.
#include "lod/collapse.h"

#include "base/inline_vector.h"
#include "lod/sample_error.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

/// Of the points that can go, the cheapest share that one pass takes.
constexpr float pass_share = 0.12F;
/// A face may not turn further than this cosine.
constexpr float least_turn_cosine = 0.1F;
constexpr float length_error = 1e-7F;
constexpr int neighbours_tried = 6;

constexpr float impossible = std::numeric_limits<float>::infinity();
constexpr std::uint32_t list_end = ~0U;

template <class Item>
using Few = InlineVector<Item, Fan::capacity>;

/// Lists of numbers, each of which is in at most one.
struct LinkedLists {
    std::vector<std::uint32_t> first;
    std::vector<std::uint32_t> next;

    LinkedLists(std::size_t lists, std::size_t items) : first(lists, list_end), next(items) {}
    void push(std::size_t list, std::uint32_t item) { next[item] = std::exchange(first[list], item); }
};

/// The faces round a point, as its corners in them, and their samples.
struct Star {
    std::uint32_t point = 0;
    Few<std::uint32_t> corners;
    std::vector<std::uint32_t> samples;
    float error = 0;
};

/// Those faces, were the point moved onto a neighbour.
struct MovedStar {
    std::uint32_t to = 0;
    Few<LodFace> faces;
    Few<std::uint32_t> kept;  ///< The index of each of those.
    Few<std::uint32_t> removed;
    std::uint64_t saved = 0;  ///< Triangles, as drawn.
};

class EdgeCollapser {
public:
    EdgeCollapser(const CombinedMesh& mesh, const SampledSurface& surface, const Bvh& bvh,
                  const RebakedPieces& is_rebaked)
        : mesh_(mesh),
          surface_(surface),
          bvh_(bvh),
          is_rebaked_(is_rebaked),
          state_{mesh.faces, std::vector<bool>(mesh.faces.size()), std::vector(mesh.faces.size(), no_collapse),
                 std::vector(mesh.positions.size(), no_collapse)},
          corners_(mesh.positions.size(), 3 * mesh.faces.size()),
          samples_(mesh.faces.size(), surface.samples.size()),
          owners_(surface.samples.size()),
          face_errors_(mesh.faces.size()),
          quadrics_(find_edge_quadrics(mesh, surface, is_rebaked)),
          choices_(mesh.positions.size()),
          faces_left_(mesh.pieces.size()) {
        for (std::uint32_t corner = 0; corner < 3 * mesh.faces.size(); ++corner)
            corners_.push(point_at(corner), corner);
        for (std::uint32_t sample = 0; sample < owners_.size(); ++sample)
            samples_.push(owners_[sample] = surface.samples[sample].face, sample);
        for (const LodFace& face : mesh.faces) {
            ++faces_left_[face.piece];
            triangles_ += mesh.pieces[face.piece].copies;
        }
    }

    /// Each pass judges the cheapest points side by side, and then collapses those that do not touch each other.
    void run(const CollapsePhase& phase) {
        if (triangles_ > phase.triangles) begin(phase);
        const auto is_done = [&] { return triangles_ <= phase.triangles || phase_error_ > phase.hopeless_error; };
        while (!is_done() && !candidates_.empty()) {
            const std::vector<std::uint32_t> cheapest = choose_cheapest();
            for (std::size_t i = 0; i < cheapest.size() && !is_done(); ++i) {
                if (!choices_[cheapest[i]].is_stale) apply(cheapest[i]);
            }
        }
        history_.phase_ends.push_back(history_.collapses.size());
    }

    CollapseHistory finish() {
        history_.end = std::move(state_);
        return std::move(history_);
    }

private:
    /// The best collapse of one point.
    struct Choice {
        float cost = 0;  ///< For each triangle saved.
        std::uint32_t to = 0;
        bool is_stale = true;
        bool is_listed = false;
    };

    [[nodiscard]] std::uint32_t point_at(std::uint32_t corner) const {
        return state_.faces[corner / 3].points[corner % 3];
    }

    void begin(const CollapsePhase& phase) {
        bound_ = phase.bound;
        error_.emplace(mesh_, surface_, phase.size_px, is_rebaked_);
        parallel_runs(state_.faces.size(), 4096, [&](std::size_t face) {
            face_errors_[face] = 0;
            if (state_.is_removed[face] || history_.collapses.empty()) return;
            Fan alone;
            alone.add(mesh_.positions, state_.faces[face].points);
            alone.finish();
            for (std::uint32_t sample = samples_.first[face]; sample != list_end; sample = samples_.next[sample])
                face_errors_[face] +=
                    error_->of(sample, state_.faces[face], alone.nearest(surface_.samples[sample], 0)).error;
        });
        phase_error_ = std::accumulate(face_errors_.begin(), face_errors_.end(), 0.0);
        for (std::uint32_t point = 0; point < choices_.size(); ++point) {
            if (corners_.first[point] == list_end) continue;
            phase_error_ += error_->of(quadrics_[point], mesh_.positions[point]);
            choices_[point].cost = impossible;
            reconsider(point);
        }
    }

    void reconsider(std::uint32_t point) {
        Choice& choice = choices_[point];
        choice.is_stale = true;
        if (!std::exchange(choice.is_listed, true)) candidates_.push_back(point);
    }

    /// A point whose faces have changed is judged again only when its old cost comes near the front.
    std::vector<std::uint32_t> choose_cheapest() {
        const auto judge_stale = [&](float up_to) {
            std::vector<std::uint32_t> stale;
            std::ranges::copy_if(candidates_, std::back_inserter(stale), [&](std::uint32_t point) {
                return choices_[point].is_stale &&
                       (choices_[point].cost == impossible || choices_[point].cost <= up_to);
            });
            parallel_runs(stale.size(), 64, [&](std::size_t i) { judge(stale[i]); });
        };
        judge_stale(-impossible);
        std::erase_if(candidates_, [&](std::uint32_t point) {
            return !(choices_[point].is_listed = choices_[point].cost < impossible);
        });
        if (candidates_.empty()) return {};
        std::vector<float> costs;
        costs.reserve(candidates_.size());
        for (const std::uint32_t point : candidates_) costs.push_back(choices_[point].cost);
        const auto nth = costs.begin() + static_cast<std::ptrdiff_t>(pass_share * static_cast<float>(costs.size()));
        std::ranges::nth_element(costs, nth);
        judge_stale(*nth);
        std::vector<std::uint32_t> cheapest;
        std::ranges::copy_if(candidates_, std::back_inserter(cheapest),
                             [&](std::uint32_t point) { return choices_[point].cost <= *nth; });
        std::ranges::sort(cheapest, {}, [&](std::uint32_t point) { return std::pair(choices_[point].cost, point); });
        return cheapest;
    }

    /// False for a point with no faces, or with too many to move.
    bool gather(std::uint32_t point, Star& star) const {
        star.point = point;
        star.corners.clear();
        star.samples.clear();
        star.error = error_->of(quadrics_[point], mesh_.positions[point]);
        for (std::uint32_t corner = corners_.first[point]; corner != list_end; corner = corners_.next[corner]) {
            if (state_.is_removed[corner / 3]) continue;
            if (star.corners.size() == Fan::capacity) return false;
            star.corners.push_back(corner);
            star.error += face_errors_[corner / 3];
            for (std::uint32_t sample = samples_.first[corner / 3]; sample != list_end;
                 sample = samples_.next[sample]) {
                star.samples.push_back(sample);
                error_->prefetch(sample);
            }
        }
        return !star.corners.empty();
    }

    /// Such a face draws nothing, though samples could lie on it.
    [[nodiscard]] bool is_needle(const LodFace& face, Float4 area_normal) const {
        const Float4 first = mesh_.positions[face.points[1]] - mesh_.positions[face.points[0]];
        const Float4 second = mesh_.positions[face.points[2]] - mesh_.positions[face.points[0]];
        const float longest = std::max(dot(first, first), dot(second, second));
        return dot(area_normal, area_normal) < 1e-7F * longest * longest;
    }

    /// A corner takes the normal and the texturing that a removed face leads it to. Across a seam it keeps its own,
    /// so a face never leaves its UV island. False when a face would turn over, or a piece be torn from its neighbour.
    bool move(const Star& star, std::uint32_t to, MovedStar& moved) const {
        moved.to = to;
        Few<std::array<std::uint32_t, 2>> normals;
        Few<std::array<std::uint32_t, 2>> texturing;
        for (const std::uint32_t corner : star.corners) {
            const LodFace& face = state_.faces[corner / 3];
            const auto there = static_cast<std::size_t>(std::ranges::find(face.points, to) - face.points.begin());
            if (there == 3) continue;
            moved.removed.push_back(corner / 3);
            moved.saved += mesh_.pieces[face.piece].copies;
            normals.push_back({face.normals[corner % 3], face.normals[there]});
            if (mesh_.labels[face.texturing[corner % 3]] == mesh_.labels[face.texturing[there]])
                texturing.push_back({face.texturing[corner % 3], face.texturing[there]});
        }
        const auto follow = [](const auto& pairs, std::uint32_t& vertex) {
            const auto found = std::ranges::find(pairs, vertex, [](const auto& pair) { return pair[0]; });
            if (found != pairs.end()) vertex = (*found)[1];
        };
        for (const std::uint32_t corner : star.corners) {
            LodFace face = state_.faces[corner / 3];
            if (std::ranges::count(face.points, to) > 0) continue;
            if (face.piece != state_.faces[moved.removed[0]].piece && !mesh_.vertex_at(to, face.piece)) return false;
            const Float4 before = mesh_.area_normal(face);
            face.points[corner % 3] = to;
            const Float4 after = mesh_.area_normal(face);
            if (dot(before, before) > 0 && dot(normalized(before), normalized(after)) < least_turn_cosine) return false;
            if (is_needle(face, after) && !is_needle(state_.faces[corner / 3], before)) return false;
            follow(normals, face.normals[corner % 3]);
            follow(texturing, face.texturing[corner % 3]);
            moved.faces.push_back(face);
            moved.kept.push_back(corner / 3);
        }
        // A primitive that vanished would take its material with it.
        return std::ranges::all_of(moved.removed, [&](std::uint32_t face) {
            const std::uint32_t piece = state_.faces[face].piece;
            return std::cmp_greater(faces_left_[piece],
                                    std::ranges::count(moved.removed, piece,
                                                       [&](std::uint32_t other) { return state_.faces[other].piece; }));
        });
    }

    /// Finds each sample's new face, and tells `place` of it. Gives up when the sum passes `budget`, or a bound breaks.
    float reassign(const Star& star, const MovedStar& moved, float budget, const auto& place) const {
        Fan fan;
        for (const LodFace& face : moved.faces) fan.add(mesh_.positions, face.points);
        fan.finish();
        Fan beyond;
        Few<std::uint32_t> beyond_faces;
        bool has_looked_beyond = false;
        float sum = 0;
        for (const std::uint32_t index : star.samples) {
            const SourceSample& sample = surface_.samples[index];
            const float penalty = error_->back_penalty(sample);
            FanMatch match = fan.nearest(sample, penalty);
            std::uint32_t owner = fan.size() > 0 ? moved.kept[match.face] : list_end;
            const LodFace* face = fan.size() > 0 ? &moved.faces[match.face] : nullptr;
            if (!match.is_inside && (fan.size() == 0 || std::ranges::count(moved.removed, owners_[index]) > 0)) {
                if (!std::exchange(has_looked_beyond, true)) gather_beyond(moved, beyond, beyond_faces);
                if (const FanMatch other = beyond.nearest(sample, penalty);
                    other.squared_distance < 0.8F * match.squared_distance) {
                    match = other;
                    face = &state_.faces[owner = beyond_faces[other.face]];
                }
            }
            const float bound = bound_ * mesh_.pieces[sample.piece].bound_share;
            const SampleError::Result result = face != nullptr ? error_->of(index, *face, match) : lose(index, bound);
            sum += result.error;
            if (sum > budget || result.squared_distance > bound * bound) return impossible;
            place(index, owner, result.error);
        }
        return sum;
    }

    /// The faces that the neighbour has already.
    void gather_beyond(const MovedStar& moved, Fan& fan, Few<std::uint32_t>& faces) const {
        for (std::uint32_t corner = corners_.first[moved.to]; corner != list_end && faces.size() < Fan::capacity;
             corner = corners_.next[corner]) {
            if (state_.is_removed[corner / 3] || std::ranges::count(moved.removed, corner / 3) > 0) continue;
            fan.add(mesh_.positions, state_.faces[corner / 3].points);
            faces.push_back(corner / 3);
        }
        fan.finish();
    }

    /// A loose piece may go if another of its mesh is near enough to stand for it.
    [[nodiscard]] SampleError::Result lose(std::uint32_t index, float bound) const {
        const SourceSample& sample = surface_.samples[index];
        const LodFace& own = mesh_.faces[sample.face];
        const auto hit = bvh_.nearest(to_vec3(sample.position), 0.7 * bound, [&](std::uint32_t other) {
            const LodFace& face = mesh_.faces[other];
            return surface_.shells[face.points[0]] != surface_.shells[own.points[0]] &&
                   mesh_.pieces[face.piece].mesh == mesh_.pieces[own.piece].mesh;
        });
        return hit ? SampleError::Result{error_->of_lost(index, mesh_.faces[hit->triangle]), 0}
                   : SampleError::Result{0, impossible};
    }

    /// What the lines round both points gain in error, with a little for length, so that flat faces stay well shaped.
    [[nodiscard]] float line_error(std::uint32_t from, std::uint32_t to) const {
        Quadric both = quadrics_[from];
        both += quadrics_[to];
        const Float4 edge = mesh_.positions[to] - mesh_.positions[from];
        return error_->of(both, mesh_.positions[to]) - error_->of(quadrics_[to], mesh_.positions[to]) +
               (length_error * dot(edge, edge));
    }

    void judge(std::uint32_t point) {
        Choice& choice = choices_[point];
        choice.cost = impossible;
        choice.is_stale = false;
        thread_local Star star;
        if (mesh_.is_locked[point] || !gather(point, star)) return;
        InlineVector<std::pair<float, std::uint32_t>, 2 * Fan::capacity> neighbours;
        for (const std::uint32_t corner : star.corners) {
            for (const std::uint32_t to : state_.faces[corner / 3].points) {
                if (to != point && std::ranges::count(neighbours, to, &std::pair<float, std::uint32_t>::second) == 0)
                    neighbours.push_back({line_error(point, to), to});
            }
        }
        std::ranges::sort(neighbours);
        int tried = 0;
        for (const auto& [lines, to] : neighbours) {
            MovedStar moved;
            if (!move(star, to, moved)) continue;
            const auto saved = static_cast<float>(moved.saved);
            const float budget = (choice.cost * saved) + star.error - lines;
            const float samples = budget > 0 ? reassign(star, moved, budget, [](auto...) {}) : impossible;
            if (const float cost = (samples + lines - star.error) / saved; cost < choice.cost) {
                choice.cost = cost;
                choice.to = to;
            }
            if (++tried >= neighbours_tried && choice.cost < impossible) break;
        }
    }

    void apply(std::uint32_t point) {
        Star& star = scratch_;
        MovedStar moved;
        struct Placed {
            std::uint32_t sample;
            std::uint32_t face;
            float error;
        };
        std::vector<Placed> placed;
        const std::uint32_t to = choices_[point].to;
        const auto note = [&](std::uint32_t sample, std::uint32_t face, float error) {
            placed.push_back({sample, face, error});
        };
        // Its neighbour's faces, or what is left of its primitive, may have changed since it was judged.
        const float samples =
            gather(point, star) && move(star, to, moved) ? reassign(star, moved, impossible, note) : impossible;
        reconsider(point);
        if (samples == impossible) {
            choices_[point].cost = impossible;
            return;
        }
        const double added = samples + line_error(point, to) - star.error;
        const auto collapse = static_cast<std::uint32_t>(history_.collapses.size());
        phase_error_ += added;
        triangles_ -= moved.saved;
        history_.collapses.push_back(
            {point, to, static_cast<std::uint32_t>(history_.changes.size()), triangles_, phase_error_});
        for (const std::uint32_t corner : star.corners) {
            const std::uint32_t index = corner / 3;
            const LodFace& face = state_.faces[index];
            history_.changes.push_back({index, std::exchange(state_.last_collapse[index], collapse),
                                        face.normals[corner % 3], face.texturing[corner % 3],
                                        static_cast<std::uint8_t>(corner % 3)});
            for (const std::uint32_t neighbour : face.points) reconsider(neighbour);
            samples_.first[index] = list_end;
            face_errors_[index] = 0;
        }
        for (const std::uint32_t face : moved.removed) {
            state_.is_removed[face] = true;
            --faces_left_[state_.faces[face].piece];
        }
        for (std::size_t i = 0; i < moved.kept.size(); ++i) state_.faces[moved.kept[i]] = moved.faces[i];
        corners_.first[point] = list_end;
        for (const std::uint32_t corner : star.corners) {
            if (!state_.is_removed[corner / 3]) corners_.push(to, corner);
        }
        for (const auto& [sample, face, error] : placed) {
            if (face == list_end) continue;
            samples_.push(owners_[sample] = face, sample);
            face_errors_[face] += error;
        }
        quadrics_[to] += quadrics_[point];
        state_.removed_by[point] = collapse;
        choices_[point].cost = impossible;
    }

    const CombinedMesh& mesh_;
    const SampledSurface& surface_;
    const Bvh& bvh_;
    const RebakedPieces& is_rebaked_;
    CollapsedFaces state_;
    LinkedLists corners_;                ///< For each point. Those of removed faces may linger.
    LinkedLists samples_;                ///< For each face.
    std::vector<std::uint32_t> owners_;  ///< For each sample, its face.
    std::vector<float> face_errors_;
    std::vector<Quadric> quadrics_;
    std::vector<Choice> choices_;
    std::vector<std::size_t> faces_left_;  ///< For each piece.
    std::vector<std::uint32_t> candidates_;
    std::uint64_t triangles_ = 0;
    std::optional<SampleError> error_;
    float bound_ = 0;
    double phase_error_ = 0;
    Star scratch_;
    CollapseHistory history_;
};

}  // namespace

CollapseHistory collapse_edges(const CombinedMesh& mesh, const SampledSurface& surface, const Bvh& bvh,
                               std::span<const CollapsePhase> phases, const RebakedPieces& is_rebaked) {
    EdgeCollapser collapser(mesh, surface, bvh, is_rebaked);
    for (const CollapsePhase& phase : phases) collapser.run(phase);
    return collapser.finish();
}

}  // namespace shipshape
