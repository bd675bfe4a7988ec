#include "lod/fit.h"

#include "lod/fan.h"

namespace shipshape {
namespace {

constexpr std::size_t samples_per_face = 24;
constexpr int position_rounds = 2;
constexpr int attribute_rounds = 3;
/// The extra pull of a sample that is about to cross another layer, for each unit of their contrast.
constexpr float crossing_pull = 200;
/// A sample that is nearer than this pulls no harder.
constexpr float close_px = 0.3F;
/// Keeps a point from sliding along a flat surface.
constexpr float damping = 0.1F;
constexpr float over_relaxation = 1.3F;

class SourceFitter {
public:
    SourceFitter(const CombinedMesh& mesh, const SampledSurface& surface, const ProgressiveMesh& collapsed,
                 float size_px)
        : values{mesh.positions, mesh.normals, mesh.uvs, mesh.colors},
          mesh_(mesh),
          surface_(surface),
          state_(collapsed.state()),
          size_px_(size_px),
          boxes_(mesh.pieces.back().mesh + 1, {splat(1), splat(-1)}) {
        std::vector<std::uint32_t> points;
        for (std::uint32_t face = 0; face < state_.faces.size(); ++face) {
            auto& [low, high] = boxes_[mesh.pieces[mesh.faces[face].piece].mesh];
            for (const std::uint32_t point : mesh.faces[face].points) {
                low = min(low, mesh.positions[point]);
                high = max(high, mesh.positions[point]);
            }
            if (state_.is_removed[face]) continue;
            faces_.push_back(face);
            points.insert(points.end(), state_.faces[face].points.begin(), state_.faces[face].points.end());
        }
        corners_ = Buckets(points, mesh.positions.size());
        std::vector<std::uint32_t> stand_ins(mesh.positions.size());
        for (std::uint32_t point = 0; point < stand_ins.size(); ++point) stand_ins[point] = collapsed.stand_in(point);
        const std::size_t step = 1 + (surface.samples.size() / ((samples_per_face * faces_.size()) + 1));
        for (std::uint32_t i = 0; i < surface.samples.size(); ++i) {
            const SourceSample& sample = surface.samples[i];
            if (sample.weight == 0 || i % step != 0) continue;
            matches_.push_back({i, stand_ins[mesh.faces[sample.face].points[nearest_corner(sample.weights)]]});
        }
    }

    /// Each sample looks among the faces round its point, and then goes on to the corner that it is nearest to.
    void match() {
        std::vector<std::uint32_t> homes(matches_.size());
        std::vector<std::uint32_t> samples(matches_.size());
        for (std::size_t i = 0; i < matches_.size(); ++i) {
            homes[i] = matches_[i].home;
            samples[i] = matches_[i].sample;
        }
        const Buckets at_point(homes, mesh_.positions.size());
        for (std::uint32_t point = 0; point < mesh_.positions.size(); ++point) {
            if (at_point[point].empty() || corners_[point].empty()) continue;
            for (const std::uint32_t i : at_point[point]) {
                __builtin_prefetch(&matches_[i].place, 1);
                __builtin_prefetch(&surface_.samples[samples[i]].position);
                __builtin_prefetch(&surface_.samples[samples[i]].facing);
            }
            Fan fan;
            for (const std::uint32_t corner : corners_[point].first(std::min(corners_[point].size(), Fan::capacity)))
                fan.add(values.positions, state_.faces[faces_[corner / 3]].points);
            fan.finish();
            for (const std::uint32_t i : at_point[point]) {
                Match& match = matches_[i];
                match.place = fan.nearest(surface_.samples[samples[i]], 1 / (size_px_ * size_px_));
                match.face = &state_.faces[faces_[corners_[point][match.place.face] / 3]];
                match.home = match.face->points[nearest_corner(match.place.weights)];
            }
        }
    }

    /// Weights fall with distance, so a flat wall stays where it is though it has lost a bump.
    void move_points(const std::vector<bool>& is_fixed, float reach) {
        struct Pull {
            std::array<Float4, 3> stiffness{};
            Float4 force{};
        };
        std::vector<Pull> pulls(mesh_.positions.size());
        for (const Match& match : matches_) {
            if (match.face == nullptr) continue;
            const SourceSample& sample = surface_.samples[match.sample];
            const Float4 offset = match.place.offset;
            const float distance_px = std::sqrt(match.place.squared_distance) * size_px_;
            const Float4 direction =
                match.place.is_inside || distance_px < 0.01F ? match.place.facing : normalized(offset);
            const float height = dot(offset, sample.facing);
            const NearLayer& layer = height < 0 ? sample.behind : sample.before;
            const float crossing = std::abs(height) > 0.3F * layer.gap ? 1 + (crossing_pull * layer.contrast) : 1;
            const float weight = sample.weight * crossing / (distance_px + close_px);
            for (int corner = 0; corner < 3; ++corner) {
                Pull& pull = pulls[match.face->points[corner]];
                const float share = weight * match.place.weights[corner];
                for (int axis = 0; axis < 3; ++axis) pull.stiffness[axis] += direction * (direction[axis] * share);
                pull.force -= offset * share;
            }
        }
        for (std::uint32_t point = 0; point < pulls.size(); ++point) {
            if (corners_[point].empty() || is_fixed[point] || !is_reshaped(point)) continue;
            auto [rows, force] = pulls[point];
            const float whole = rows[0][0] + rows[1][1] + rows[2][2];
            if (whole <= 1e-30F) continue;
            for (int axis = 0; axis < 3; ++axis) {
                rows[axis] /= whole;
                rows[axis][axis] += damping;
            }
            const Float4 solved = Float4{dot(force, cross(rows[1], rows[2])), dot(force, cross(rows[2], rows[0])),
                                         dot(force, cross(rows[0], rows[1])), 0} /
                                  (whole * dot(rows[0], cross(rows[1], rows[2])));
            Float4 moved = values.positions[point] + (solved * over_relaxation) - mesh_.positions[point];
            const float length = std::sqrt(dot(moved, moved));
            const CombinedMesh::Piece& piece = mesh_.pieces[state_.faces[faces_[corners_[point][0] / 3]].piece];
            const float most = reach * piece.bound_share;
            moved *= length * size_px_ < 0.02F ? 0 : std::min(most / length, 1.0F);
            // A wheel that grew past its own box would sink into the ground.
            const auto [low, high] = boxes_[piece.mesh];
            const Float4 before =
                std::exchange(values.positions[point], min(max(mesh_.positions[point] + moved, low), high));
            if (turns_a_face_over(point)) values.positions[point] = before;
        }
    }

    void fit_attributes() {
        const std::size_t count = mesh_.normals.size();
        std::vector<Float4> normals(count);
        std::vector<Float4> uvs(count);
        std::vector<Float4> colors(count);
        std::vector<std::array<Float4, 2>> uv_ranges(count, {splat(1e30F), splat(-1e30F)});
        for (const Match& match : matches_) {
            if (match.face == nullptr) continue;
            const SourceSample& sample = surface_.samples[match.sample];
            const LodFace& face = *match.face;
            const LodFace& source = mesh_.faces[sample.face];
            const Float4 weights = match.place.weights;
            const bool is_backward = dot(match.place.facing, sample.facing) < 0;
            Float4 normal =
                is_backward ? Float4{} : sample.normal - normalized(blend(weights, values.normals, face.normals));
            Float4 uv = sample.uv - blend(weights, values.uvs, face.texturing);
            Float4 color =
                blend(sample.weights, mesh_.colors, source.texturing) - blend(weights, values.colors, face.texturing);
            const bool is_one_chart = mesh_.charts[face.texturing[0]] == mesh_.charts[source.texturing[0]];
            normal[3] = uv[3] = color[3] = 1;
            for (int corner = 0; corner < 3; ++corner) {
                if (mesh_.is_locked[face.points[corner]]) continue;
                const float share = sample.weight * weights[corner];
                const std::uint32_t vertex = face.texturing[corner];
                normals[face.normals[corner]] += normal * share;
                if (!is_one_chart) continue;
                uvs[vertex] += uv * share;
                colors[vertex] += color * share;
                uv_ranges[vertex] = {min(uv_ranges[vertex][0], sample.uv), max(uv_ranges[vertex][1], sample.uv)};
            }
        }
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            const auto mean = [](Float4 sum) { return sum[3] > 1e-30F ? sum / sum[3] * Float4{1, 1, 1, 0} : Float4{}; };
            if (normals[vertex][3] > 0 && dot(values.normals[vertex], values.normals[vertex]) > 0)
                values.normals[vertex] = normalized(values.normals[vertex] + mean(normals[vertex]));
            if (uvs[vertex][3] == 0) continue;
            values.colors[vertex] =
                min(max(values.colors[vertex] + mean(colors[vertex]), Float4{}), max(mesh_.colors[vertex], splat(1)));
            // A UV stays among those that the source has there, and so inside its island.
            for (int axis = 0; axis < 2; ++axis) {
                const float own = mesh_.uvs[vertex][axis];
                values.uvs[vertex][axis] =
                    std::clamp(values.uvs[vertex][axis] + mean(uvs[vertex])[axis],
                               std::min(own, uv_ranges[vertex][0][axis]), std::max(own, uv_ranges[vertex][1][axis]));
            }
        }
    }

    FittedValues values;

private:
    struct Match {
        std::uint32_t sample = 0;
        std::uint32_t home = 0;
        const LodFace* face = nullptr;  ///< Null for a sample of a piece that is gone.
        FanMatch place;
    };

    static int nearest_corner(Float4 weights) {
        return weights[0] >= std::max(weights[1], weights[2]) ? 0 : weights[1] >= weights[2] ? 1 : 2;
    }

    /// A point whose faces are all the source's is where it should be.
    [[nodiscard]] bool is_reshaped(std::uint32_t point) const {
        return std::ranges::any_of(corners_[point], [&](std::uint32_t corner) {
            return state_.last_collapse[faces_[corner / 3]] != no_collapse;
        });
    }

    [[nodiscard]] bool turns_a_face_over(std::uint32_t point) const {
        return std::ranges::any_of(corners_[point], [&](std::uint32_t corner) {
            const LodFace& face = state_.faces[faces_[corner / 3]];
            const auto [a, b, c] = face.points;
            const std::vector<Float4>& at = values.positions;
            return dot(normalized(cross(at[b] - at[a], at[c] - at[a])), normalized(mesh_.area_normal(face))) < 0.5F;
        });
    }

    const CombinedMesh& mesh_;
    const SampledSurface& surface_;
    const CollapsedFaces& state_;
    float size_px_;
    std::vector<std::array<Float4, 2>> boxes_;  ///< Of each mesh of the source.
    std::vector<std::uint32_t> faces_;          ///< Those that are left.
    Buckets corners_;                           ///< For each point, among theirs.
    std::vector<Match> matches_;
};

}  // namespace

FittedValues fit_to_source(const CombinedMesh& mesh, const SampledSurface& surface, const ProgressiveMesh& collapsed,
                           const std::vector<bool>& is_fixed, float size_px, float reach) {
    SourceFitter fitter(mesh, surface, collapsed, size_px);
    fitter.match();
    for (int round = 0; round < position_rounds; ++round) {
        fitter.match();
        fitter.move_points(is_fixed, reach);
    }
    fitter.match();
    for (int round = 0; round < attribute_rounds; ++round) fitter.fit_attributes();
    return std::move(fitter.values);
}

}  // namespace shipshape
