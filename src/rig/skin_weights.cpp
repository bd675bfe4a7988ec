// Voxels cannot tell what touches from what is joined. The mesh can, so their weights are corrected along it.
#include "rig/skin_weights.h"

#include <algorithm>
#include <numeric>

#include "platform/threads.h"
#include "rig/hard_pieces.h"
#include "rig/stretch.h"

namespace shipshape {
namespace {

constexpr double smoothing_length = 0.016;  ///< As a share of the height.
constexpr int smoothing_passes = 24;

/// A patch of hip that went to the hand beside it is cut off from the arm. It takes the weights around it.
void absorb_islands(const WeldedSurface& mesh, const Skeleton& skeleton, BoundPoints& bound) {
    const std::vector<std::uint32_t> regions = regions_of(mesh, [&](const EdgeUse& edge) {
        return are_joined(skeleton, bound.owners[edge.low], bound.owners[edge.high], mesh.points[edge.low]);
    });
    const std::vector<std::uint32_t>& pieces = mesh.pieces;
    std::vector<std::array<bool, 2>> reaches_side(pieces.size());
    for (std::size_t v = 0; v < pieces.size(); ++v) {
        if (const double x = mesh.points[v].x(); std::abs(x) > 0.05) reaches_side[pieces[v]][x > 0 ? 0 : 1] = true;
    }
    std::vector<double> claims(regions.size());
    for (std::size_t v = 0; v < regions.size(); ++v) {
        // A cape or a skirt is the trunk's, and a staff the hand's, though much of each touches something else.
        const int kind = mixamo::unsided(bound.owners[v]);
        const bool is_garment = reaches_side[pieces[v]][0] && reaches_side[pieces[v]][1];
        const bool is_arm = kind >= mixamo::arm && kind <= mixamo::hand;
        claims[regions[v]] += mesh.areas[v] * (is_garment && is_arm                           ? 0.1
                                               : kind <= mixamo::neck || kind == mixamo::hand ? 4
                                                                                              : 1);
    }
    std::vector<bool> is_island(regions.size());
    for (const EdgeUse& edge : mesh.edges) {
        const auto [weaker, stronger] = std::ranges::minmax({regions[edge.low], regions[edge.high]}, {},
                                                            [&](std::uint32_t r) { return claims[r]; });
        // Each leg of a pair of trousers is rightly its own.
        if (claims[weaker] < 0.6 * claims[stronger]) is_island[weaker] = true;
    }
    std::vector<bool> is_settled(regions.size());
    std::vector<std::uint32_t> queue;
    for (std::uint32_t v = 0; v < regions.size(); ++v) {
        is_settled[v] = !is_island[regions[v]];
        if (is_settled[v]) queue.push_back(v);
    }
    for (std::size_t i = 0; i < queue.size(); ++i) {
        for (const std::uint32_t next : mesh.neighbours[queue[i]]) {
            if (is_settled[next]) continue;
            is_settled[next] = true;
            bound.owners[next] = bound.owners[queue[i]];
            bound.weights[next] = bound.weights[queue[i]];
            queue.push_back(next);
        }
    }
}

void smooth_weights(const WeldedSurface& mesh, std::vector<BoneWeights>& weights) {
    const std::vector<BoneWeights> given = weights;
    std::vector<BoneWeights> next = weights;
    for (int pass = 0; pass < smoothing_passes; ++pass) {
        parallel_runs(weights.size(), 2048, [&](std::size_t v) {
            BoneWeights sum = given[v];
            for (const std::uint32_t other : mesh.neighbours[v]) {
                const double square = ((mesh.points[other] - mesh.points[v]) / smoothing_length).squaredNorm();
                sum += static_cast<float>(1 / std::max(square, 1.0 / 64)) * weights[other];
            }
            next[v] = sum / sum.sum();
        });
        weights.swap(next);
    }
}

/// The fifth weight is taken off the others, so that none jumps as it enters or leaves the four.
Influences heaviest_four(const BoneWeights& weights) {
    std::array<std::uint8_t, mixamo::count> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::partial_sort(order, order.begin() + 5, {}, [&](int bone) { return std::pair(-weights[bone], bone); });
    const float least = std::max(0.999F * weights[order[4]], 0.004F);
    Influences influences;
    float sum = 0;
    for (int i = 0; i < 4 && weights[order[i]] > least; ++i) {
        influences.joints[i] = order[i];
        sum += influences.weights[i] = weights[order[i]] - least;
    }
    for (float& weight : influences.weights) weight /= sum;
    return influences;
}

}  // namespace

std::vector<Influences> find_skin_weights(const Surface& surface, const Volume& volume, const Skeleton& skeleton) {
    const WeldedSurface mesh = weld_surface(surface);
    BoundPoints bound = bind_by_voxels(volume, skeleton, mesh.points);
    absorb_islands(mesh, skeleton, bound);
    smooth_weights(mesh, bound.weights);
    relieve_stretch(mesh, skeleton, bound);
    smooth_weights(mesh, bound.weights);
    stiffen_hard_pieces(mesh, skeleton, bound.weights);
    std::vector<Influences> influences;
    influences.reserve(surface.points.size());
    for (const std::uint32_t welded : mesh.classes.of_vertex)
        influences.push_back(heaviest_four(bound.weights[welded]));
    return influences;
}

}  // namespace shipshape
