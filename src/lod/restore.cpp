#include "lod/restore.h"

#include <algorithm>
#include <limits>

namespace shipshape {
namespace {

using Wedges = std::array<std::uint32_t, 3>;

class Restorer {
public:
    Restorer(const CombinedMesh& combined, const std::vector<Mesh>& meshes) : combined_(combined) {
        for (const CombinedMesh::Piece& piece : combined.pieces) {
            const Primitive& primitive = meshes[piece.mesh].primitives[piece.primitive];
            streams_.push_back({&primitive.positions(), find(primitive.attributes, "NORMAL"),
                                find(primitive.attributes, "TEXCOORD_0")});
        }
    }

    void restore(const Wedges& wedges, std::vector<Corner>& out) const {
        const Wedges texturing = is_on_one_patch(wedges) ? wedges : best_patch(wedges);
        const Attribute& positions = *streams_[combined_.piece[wedges[0]]].positions;
        const Vec3 a = positions.vec3(vertex_of(wedges[0]));
        const Vec3 facing = (positions.vec3(vertex_of(wedges[1])) - a).cross(positions.vec3(vertex_of(wedges[2])) - a);
        for (int i = 0; i < 3; ++i) {
            const bool reaches = combined_.point[texturing[i]] == combined_.point[wedges[i]];
            const std::uint32_t shape =
                vertex_facing(reaches ? std::span(&texturing[i], 1) : wedges_at(wedges[i]), facing);
            out.push_back({shape, reaches ? shape : vertex_of(texturing[i])});
        }
    }

private:
    struct Streams {
        const Attribute* positions;
        const Attribute* normals;
        const Attribute* uvs;
    };

    [[nodiscard]] std::uint32_t local(std::uint32_t wedge, std::uint32_t vertex) const {
        return vertex - combined_.pieces[combined_.piece[wedge]].first_vertex;
    }
    [[nodiscard]] std::uint32_t vertex_of(std::uint32_t wedge) const {
        return local(wedge, combined_.vertices_of_wedge[wedge][0]);
    }
    [[nodiscard]] std::span<const std::uint32_t> wedges_at(std::uint32_t wedge) const {
        // A pole can have a wedge for each of thousands of triangles; a few of them are choice enough.
        const std::span<const std::uint32_t> all = combined_.wedges_of_point[combined_.point[wedge]];
        return all.first(std::min<std::size_t>(all.size(), 16));
    }
    [[nodiscard]] float distance(std::uint32_t a, std::uint32_t b) const {
        return (combined_.position[a] - combined_.position[b]).norm();
    }

    [[nodiscard]] float uv_distance(std::uint32_t a, std::uint32_t b) const {
        const Attribute* uvs = streams_[combined_.piece[a]].uvs;
        if (uvs == nullptr) return 0;
        return (Eigen::Vector2f(uvs->at(vertex_of(a)).data()) - Eigen::Vector2f(uvs->at(vertex_of(b)).data())).norm();
    }

    /// A triangle's UVs for each unit of its length.
    [[nodiscard]] float uv_rate(const Wedges& t) const {
        const float length = distance(t[0], t[1]) + distance(t[1], t[2]) + distance(t[2], t[0]);
        return (uv_distance(t[0], t[1]) + uv_distance(t[1], t[2]) + uv_distance(t[2], t[0])) / std::max(length, 1e-12F);
    }

    [[nodiscard]] Wedges triangle_at(std::uint32_t corner) const {
        const std::uint32_t* first = &combined_.indices[corner - (corner % 3)];
        return {first[0], first[1], first[2]};
    }

    /// A chart that wraps round, as a cylinder's does, meets itself at a seam. A triangle across that seam shows by
    /// covering far more of the texture than the source's triangles at its corners.
    [[nodiscard]] bool is_on_one_patch(const Wedges& t) const {
        if (combined_.chart[t[0]] != combined_.chart[t[1]] || combined_.chart[t[0]] != combined_.chart[t[2]])
            return false;
        const float rate = uv_rate(t);
        return std::ranges::all_of(t, [&](std::uint32_t wedge) {
            return rate <= 2 * uv_rate(triangle_at(combined_.corners_of_wedge[wedge][0]));
        });
    }

    /// The wedge nearest to `goal` that can be reached from `start` by steps toward it that cross no seam.
    [[nodiscard]] std::uint32_t walk(std::uint32_t start, std::uint32_t goal) const {
        for (std::uint32_t here = start;;) {
            if (combined_.point[here] == combined_.point[goal]) return here;
            std::uint32_t best = here;
            float gap = distance(here, goal);
            for (const std::uint32_t corner : combined_.corners_of_wedge[here]) {
                for (const std::uint32_t next : triangle_at(corner)) {
                    if (const float next_gap = distance(next, goal); next_gap < gap) {
                        best = next;
                        gap = next_gap;
                    }
                }
            }
            if (best == here) return here;
            here = best;
        }
    }

    /// Of the patches that touch the triangle's corners, the one that comes nearest to covering it.
    [[nodiscard]] Wedges best_patch(const Wedges& t) const {
        Wedges best = t;
        const bool is_one_chart =
            combined_.chart[t[0]] == combined_.chart[t[1]] && combined_.chart[t[0]] == combined_.chart[t[2]];
        // Walks can end early on a curved chart. Unless one covers much less texture, the simplifier's choice stands.
        const float rate_to_beat = is_one_chart ? 0.6F * uv_rate(t) : std::numeric_limits<float>::max();
        float least = std::numeric_limits<float>::max();
        for (int corner = 0; corner < 3; ++corner) {
            for (const std::uint32_t start : wedges_at(t[corner])) {
                const Wedges patch{walk(start, t[0]), walk(start, t[1]), walk(start, t[2])};
                const float missed = distance(patch[0], t[0]) + distance(patch[1], t[1]) + distance(patch[2], t[2]);
                if (missed >= least || uv_rate(patch) >= rate_to_beat) continue;
                best = patch;
                least = missed;
                if (missed == 0) return best;
            }
        }
        return best;
    }

    [[nodiscard]] std::uint32_t vertex_facing(std::span<const std::uint32_t> wedges, const Vec3& facing) const {
        std::uint32_t best = vertex_of(wedges[0]);
        const Attribute* normals = streams_[combined_.piece[wedges[0]]].normals;
        if (normals == nullptr) return best;
        for (const std::uint32_t wedge : wedges) {
            for (const std::uint32_t vertex : combined_.vertices_of_wedge[wedge]) {
                if (normals->vec3(local(wedge, vertex)).dot(facing) > normals->vec3(best).dot(facing))
                    best = local(wedge, vertex);
            }
        }
        return best;
    }

    const CombinedMesh& combined_;
    std::vector<Streams> streams_;
};

}  // namespace

std::vector<std::vector<Corner>> restore_corners(const CombinedMesh& combined, const std::vector<Mesh>& meshes,
                                                 std::span<const std::uint32_t> triangles) {
    const Restorer restorer(combined, meshes);
    std::vector<std::vector<Corner>> pieces(combined.pieces.size());
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const Wedges wedges{triangles[i], triangles[i + 1], triangles[i + 2]};
        const std::uint32_t piece = combined.piece[wedges[0]];
        // Seams between pieces are protected, so this is rare; the hole is measured like any other error.
        if (combined.piece[wedges[1]] != piece || combined.piece[wedges[2]] != piece) continue;
        restorer.restore(wedges, pieces[piece]);
    }
    return pieces;
}

}  // namespace shipshape
