#include "rig/hard_pieces.h"

#include <algorithm>

namespace shipshape {
namespace {

// As shares of the height.
constexpr double largest_stud = 0.06;
constexpr double largest_plate = 0.25;
constexpr double least_carried_offset = 0.045;  ///< Of a shield's middle from the bone; a limb's is nearer.

constexpr std::size_t most_shields = 16;

struct LoosePiece {
    Box bounds;
    double area = 0;
    double rim_length = 0;
    BoneWeights weights = BoneWeights::Zero();
    bool is_carried = false;
    bool is_hard = false;
};

void judge_piece(LoosePiece& piece, const Skeleton& skeleton) {
    piece.weights /= piece.weights.sum();
    BoneWeights others = piece.weights;
    int bone = 0;
    const float most = others.maxCoeff(&bone);
    others[bone] = 0;
    const double size = diagonal(piece.bounds);
    const Vec3 aside = (piece.bounds.center() - skeleton.joints[bone]).cross(skeleton.bone(bone).normalized());
    piece.is_carried = bone > mixamo::head && aside.norm() > least_carried_offset;
    const bool is_open = piece.rim_length > 1.5 * std::sqrt(piece.area);
    const bool spans_two_bones = most + others.maxCoeff() >= 0.7;
    piece.is_hard =
        is_open ? most >= 0.9
                : size < largest_stud || most >= 0.7 || (spans_two_bones && (size < largest_plate || piece.is_carried));
    // A belt is on both thighs alike.
    if (bone > mixamo::head_top && piece.bounds.min().x() < -0.03 && piece.bounds.max().x() > 0.03 && most < 0.7) {
        bone = mixamo::unsided(bone) >= mixamo::thigh ? mixamo::hips : mixamo::spine2;
        piece.is_hard &= size < largest_plate;
    }
    // A stud keeps its mean, and so stays on the skin that it sits on.
    if (size >= largest_stud) piece.weights = Eigen::Matrix<float, mixamo::count, 1>::Unit(bone).array();
}

/// The spikes of a shield go with it.
void follow_shields(std::map<std::uint32_t, LoosePiece>& pieces) {
    std::vector<LoosePiece> shields;
    for (const auto& [root, piece] : pieces) {
        if (piece.is_hard && piece.is_carried && diagonal(piece.bounds) > largest_plate &&
            shields.size() < most_shields)
            shields.push_back(piece);
    }
    for (auto& [root, piece] : pieces) {
        const auto shield = std::ranges::find_if(shields, [&](const LoosePiece& large) {
            return piece.is_carried && piece.area < large.area / 8 &&
                   large.bounds.exteriorDistance(piece.bounds.center()) < 0.03 && large.bounds.intersects(piece.bounds);
        });
        if (shield == shields.end()) continue;
        piece.is_hard = true;
        piece.weights = shield->weights;
    }
}

}  // namespace

void stiffen_hard_pieces(const WeldedSurface& mesh, const Skeleton& skeleton, std::vector<BoneWeights>& weights) {
    const std::vector<std::uint32_t>& roots = mesh.pieces;
    std::map<std::uint32_t, LoosePiece> pieces;
    for (std::size_t v = 0; v < roots.size(); ++v) {
        LoosePiece& piece = pieces[roots[v]];
        piece.bounds.extend(mesh.points[v]);
        piece.area += mesh.areas[v];
        piece.weights += static_cast<float>(mesh.areas[v]) * weights[v];
    }
    for (const EdgeUse& edge : mesh.edges) {
        if (edge.triangles == 1)
            pieces[roots[edge.low]].rim_length += (mesh.points[edge.low] - mesh.points[edge.high]).norm();
    }
    for (auto& [root, piece] : pieces) judge_piece(piece, skeleton);
    follow_shields(pieces);
    for (std::size_t v = 0; v < roots.size(); ++v) {
        if (const LoosePiece& piece = pieces[roots[v]]; piece.is_hard) weights[v] = piece.weights;
    }
}

}  // namespace shipshape
